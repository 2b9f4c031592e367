"""Labelled dialogs: our JSON, Labelbox's, and their scheme.

May import `json`, `itcc` and what they may.
"""
