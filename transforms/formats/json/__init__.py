"""JSON records, and the cluster files of neural resolvers. May import `conll` and what it may."""
