"""Trains the mention detector and the ranker. May import `ranker` and what it may."""
