"""Flags, logs, runners and local workers: all that concerns a process or leans on Beam's internals.

It imports `transforms` and `schemas`, and nothing else of `pipelines`.
"""
