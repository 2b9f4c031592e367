"""ITCC's rows, with braces or with clones. Of the families, may import conll and metu."""
