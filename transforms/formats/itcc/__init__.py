"""ITCC's rows, with braces or with clones. May import `conll` and what it may."""
