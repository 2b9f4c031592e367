"""The calls of the public API that need no pipeline, and the bridges to other libraries' objects.

May import any folder of `transforms` but `stages`.
"""
