"""The XML of METU's treebank and corpus, and MTCC over it. Imports no other family."""
