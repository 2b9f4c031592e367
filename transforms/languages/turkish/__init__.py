"""All that is particular to Turkish. Others reach it through `language_of`."""
