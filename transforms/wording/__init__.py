"""A document as running text: its mentions' places, its entities' names, its pronouns filled in.

May import `analysis` and what it may.
"""
