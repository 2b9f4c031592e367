"""The model as Parquet tables, links as CSV, and users' own tables of text.

May import `chats` and what it may.
"""
