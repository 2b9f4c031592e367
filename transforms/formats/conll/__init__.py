"""CoNLL-2012 and OntoNotes, with the frames and zero tokens that other families borrow.

Of the families, may import `conllu` and `metu`.
"""
