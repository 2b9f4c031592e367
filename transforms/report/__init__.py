"""Statistics, agreement between labellers, and label checks; a `Language` gives their words.

It imports `analysis`, `features`, `formats`, `languages`, `pages`, `reading` and `schemas`.
"""
