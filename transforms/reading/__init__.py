"""Finds sources, cuts them and packs chunks. It imports `storage`, `formats` and `schemas`."""
