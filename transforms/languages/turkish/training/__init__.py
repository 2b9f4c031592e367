"""Trains the built-in analyser. Only this folder of `languages` imports torch."""
