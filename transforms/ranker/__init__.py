"""The coreference ranker: its detection, network, decoding and file.

May import `scoring`, `schemes` and what they may, but not its own `training`.
"""
