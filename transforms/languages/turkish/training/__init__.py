"""Trains the built-in analyser. May import the rest of `turkish`, what that may, and torch."""
