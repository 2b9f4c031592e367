"""The model as Parquet tables, and links as CSV. Imports no other family."""
