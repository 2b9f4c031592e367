"""Training of the built-in analyser."""
