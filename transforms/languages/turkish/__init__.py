"""All that is particular to Turkish. May import `storage` and the modules of `languages`.

Others reach it through `language_of`, but for its own formats and `train_analyzer`.
"""
