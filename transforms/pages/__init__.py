"""Web pages that work from disk: a corpus to read and correct, and a response against its key.

May import `scoring`, `schemes` and what they may.
"""
