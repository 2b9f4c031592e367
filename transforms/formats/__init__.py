"""One module a format: text to Document and back."""
