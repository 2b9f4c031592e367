"""What a model knows of stems: their uses in treebanks, and what dictionaries say of them."""

from typing import NamedTuple

NAME = "name"
# `zeytinyağı` is a compound, and `zeytinyağ` the root to which its fixed possessive is added.
COMPOUND = "compound"
COMPOUND_ROOT = "root"


class Entry(NamedTuple):
    uses: int = 0
    upos: str = ""  # the usual one among its uses
    classes: str = ""  # what dictionaries list it as, joined by spaces
    sounds: str = ""  # the irregular sound changes that they give it, likewise

    @property
    def is_known(self) -> bool:
        return bool(self.uses or self.classes)

    @property
    def is_common_word(self) -> bool:
        return self.uses > 1 or self.classes not in ("", NAME)


UNKNOWN = Entry()

# By folded lemma. A verb's key ends in a hyphen.
Lexicon = dict[str, Entry]
