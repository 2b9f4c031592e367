"""The file that a page's Save button writes: a whole document, and a person's changes to it.

May import any other family.
"""
