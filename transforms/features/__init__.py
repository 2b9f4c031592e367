"""Each feature of a mention or a pair, once for the tables and the ranker, and embeddings.

May import `wording` and what it may.
"""
