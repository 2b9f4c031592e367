"""Gives documents tokens, morphology and markers. May import `languages` and what it may."""
