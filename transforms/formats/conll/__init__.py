"""CoNLL-2012 and OntoNotes, with the frames and zero tokens that other families borrow.

Imports no other family.
"""
