"""Statistics, agreement between labellers, and label checks; a `Language` gives their words.

May import `pages`, `ranker` and what they may.
"""
