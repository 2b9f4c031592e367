"""The PTransforms, one a file, each a thin wrapper that leaves its input as it was.

Only this folder of `transforms` imports Beam's pipeline API. May import any other but `library`.
"""
