"""CoNLL-U and CorefUD. Imports no other family."""
