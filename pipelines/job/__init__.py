"""The launcher of `convert`: its graph, output folder, lease and manifest.

It imports `pipelines.runtime`, `transforms` and `schemas`.
"""
