"""Alignment, metrics and statistics for a response against a key.

May import `reading` and what it may; NumPy only where it is needed.
"""
