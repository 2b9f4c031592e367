"""What a labelling scheme adds to a ranker's chains, by rule.

May import features, formats, languages and wording.
"""

from transforms.schemes.scheme import SCHEMES, Scheme, default_scheme, scheme_named
from transforms.schemes.training import for_training

__all__ = ["SCHEMES", "Scheme", "default_scheme", "for_training", "scheme_named"]
