"""What a labelling scheme adds to a ranker's chains, by rule. May import formats and languages."""

from transforms.schemes.training import for_training

__all__ = ["for_training"]
