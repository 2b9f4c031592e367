"""Text to Document and back: `Format`, the registry, what families share, and a folder a family.

May import schemas, languages, analysis, features and wording; never reading, writing or Beam.
"""
