"""The calls of the public API that need no pipeline, and the bridges to other libraries' objects.
It may import any other folder of `transforms`, but never Beam."""
