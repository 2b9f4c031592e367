"""The built-in analyser: a suffix grammar, and a network in numpy that chooses and parses."""
