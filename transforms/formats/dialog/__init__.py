"""Labelled dialogs: our JSON, Labelbox's, and their scheme. Of the families, may import json."""
