"""An output folder's layout, and what a worker writes into it: files, parts and their records.

May import `pages`, `ranker` and what they may.
"""
