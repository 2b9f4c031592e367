"""Trains the mention detector and the ranker."""
