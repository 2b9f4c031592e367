"""Beam stages, and in the folders below them the plain Python that they wrap."""
