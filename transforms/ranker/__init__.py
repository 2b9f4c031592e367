"""The coreference ranker: its model, its training and its decoding."""
