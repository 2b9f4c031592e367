"""Finds sources, cuts them and packs chunks. May import `formats` and what it may."""
