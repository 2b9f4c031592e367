"""Gives documents tokens, morphology and markers. Imports `languages`, and tests for none."""
