"""Analysers and marker detection."""
