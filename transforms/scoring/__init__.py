"""Alignment, metrics and statistics for a response against a key."""
