"""What a labelling scheme adds to a ranker's chains, by rule; a `Language` gives the words.

May import `reading` and what it may.
"""

from transforms.schemes.scheme import SCHEMES, Scheme, default_scheme, scheme_named
from transforms.schemes.training import for_training

__all__ = ["SCHEMES", "Scheme", "default_scheme", "for_training", "scheme_named"]
