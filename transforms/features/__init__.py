"""Mention and candidate features, and embeddings."""
