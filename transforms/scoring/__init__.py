"""Alignment, metrics and statistics for a response against a key.

It imports `analysis`, `formats`, `reading` and `schemas`, and NumPy only when it needs to.
"""
