"""JSON records, and the cluster files of neural resolvers. Of the families, may import conll."""
