"""The built-in analyser: a suffix grammar, and a network in numpy that chooses and parses.

May import what `turkish` may, and its modules, but not `training`.
"""
