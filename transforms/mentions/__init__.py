"""Mention heads and mention detection."""
