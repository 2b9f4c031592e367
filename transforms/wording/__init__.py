"""A document as running text: where its mentions stand, what its entities are called, and the text
with its pronouns filled in. Imports `schemas`, `languages` and `analysis` only."""
