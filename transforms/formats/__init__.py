"""Text to Document and back: `Format`, the registry, what families share, and a folder a family.

May import `features` and what it may. Only the registry imports a family from here.
"""
