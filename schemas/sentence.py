"""A sentence, held as CoNLL-U columns whatever format it came from."""

from bisect import bisect_left, insort
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from operator import attrgetter
from types import MappingProxyType
from typing import NamedTuple

# (3, 0) is word 3 and (3, 1) the empty node 3.1, so ids sort in the order of the file.
NodeId = tuple[int, int]

_LAST = attrgetter("last")


@lru_cache(maxsize=1 << 14)
def parse_pairs(column: str) -> Mapping[str, str]:
    """Decodes a FEATS or MISC column. A value keeps any further `=`."""
    items = (item.partition("=") for item in column.split("|") if item != "_")
    return MappingProxyType({key: value for key, _, value in items})


def format_pairs(pairs: Mapping[str, str]) -> str:
    """Encodes a FEATS or MISC column in the order that UD asks for."""
    return "|".join(f"{key}={pairs[key]}" for key in sorted(pairs, key=str.lower)) or "_"


class Word(NamedTuple):
    """A read-only view of one row of a sentence."""

    id: int
    form: str
    lemma: str
    upos: str
    xpos: str
    feats: str
    head: int | None
    deprel: str
    deps: str
    misc: str

    @property
    def features(self) -> Mapping[str, str]:
        return parse_pairs(self.feats)


class Multiword(NamedTuple):
    """A surface token that is written as the words `first` to `last`."""

    first: int
    last: int
    form: str
    misc: str = "_"
    columns: str = "\t".join("_" * 7)  # LEMMA to DEPS, which only unusual files fill


class EmptyNode(NamedTuple):
    """A node with no surface form, where its source placed it: a dropped pronoun or ellipsis."""

    id: NodeId
    form: str = "_"
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"

    @property
    def is_pronoun(self) -> bool:
        return self.upos in ("_", "PRON", "DET") and "CopyOf=" not in self.misc


@dataclass(slots=True)
class Sentence:
    """Parallel columns with one item a word: word N is at index N - 1, and `_` is no value.

    Tags are always UD. A reader of another scheme converts them and keeps the originals in MISC.
    MISC stays as the file had it, coreference too, but `Document.mentions` is what counts.
    Heads are in range, but nothing promises one root or no cycle.
    """

    forms: list[str]
    lemmas: list[str]
    upos: list[str]
    xpos: list[str]
    feats: list[str]
    heads: list[int | None]
    deprels: list[str]
    deps: list[str]
    misc: list[str]
    comments: list[str] = field(default_factory=list)  # whole lines, with their `#`
    multiwords: list[Multiword] = field(default_factory=list)
    empty_nodes: list[EmptyNode] = field(default_factory=list)
    # Each word's start and exclusive end in `Document.text`; empty where there is no text.
    offsets: list[tuple[int, int]] = field(default_factory=list)
    # Each word's line in its file, for messages; empty where unknown.
    lines: Sequence[int] = field(default=(), compare=False, repr=False)

    @classmethod
    def from_forms(cls, forms: Sequence[str]) -> "Sentence":
        """Makes a sentence with no analysis."""
        lemmas, upos, xpos, feats, deprels, deps, misc = (["_"] * len(forms) for _ in range(7))
        return cls(list(forms), lemmas, upos, xpos, feats, [None] * len(forms), deprels, deps, misc)

    def __len__(self) -> int:
        return len(self.forms)

    @property
    def words(self) -> list[Word]:
        ids = range(1, len(self) + 1)
        tags = (self.lemmas, self.upos, self.xpos, self.feats)
        tree = (self.heads, self.deprels, self.deps)
        return list(map(Word._make, zip(ids, self.forms, *tags, *tree, self.misc, strict=True)))

    def word(self, word: int) -> Word:
        """Gives one word by its CoNLL id."""
        at = word - 1
        tags = (self.lemmas[at], self.upos[at], self.xpos[at], self.feats[at])
        tree = (self.heads[at], self.deprels[at], self.deps[at])
        return Word(word, self.forms[at], *tags, *tree, self.misc[at])

    def forms_of(self, words: Sequence[int]) -> list[str]:
        """Takes ascending ids, one or more."""
        forms = self.forms[words[0] - 1 : words[-1]]
        return forms if len(forms) == len(words) else [self.forms[word - 1] for word in words]

    @property
    def node_ids(self) -> list[NodeId]:
        """The words and empty nodes, in order."""
        ids = list(zip(range(1, len(self.forms) + 1), repeat(0)))
        for node in self.empty_nodes:
            insort(ids, node.id)
        return ids

    def empty_node(self, node: NodeId) -> EmptyNode | None:
        nodes = self.empty_nodes
        # A node starts with its id, so this is the first that has it.
        at = bisect_left(nodes, (node,))
        return nodes[at] if at < len(nodes) and nodes[at][0] == node else None

    def multiword_of(self, word: int) -> Multiword | None:
        """Gives the token that a word is part of, unless it is a token by itself."""
        if not self.multiwords:
            return None
        at = bisect_left(self.multiwords, word, key=_LAST)
        is_inside = at < len(self.multiwords) and self.multiwords[at].first <= word
        return self.multiwords[at] if is_inside else None

    def tokens(self) -> Iterator[Multiword]:
        """Yields the surface tokens; a plain word is a token of one word."""
        starts = {token.first: token for token in self.multiwords}
        word = 1
        while word <= len(self):
            token = starts.get(word) or Multiword(
                word, word, self.forms[word - 1], self.misc[word - 1]
            )
            yield token
            word = token.last + 1

    def comment(self, key: str) -> str | None:
        """Gives the value of `# key = value`."""
        for line in self.comments:
            if key in line:
                name, equals, value = line[1:].partition("=")
                if equals and name.strip() == key:
                    return value.strip()
        return None

    def set_comment(self, key: str, value: str) -> None:
        """Adds or replaces `# key = value`. A comment is one line, so line breaks become spaces."""
        new = f"# {key} = {' '.join(value.splitlines())}"
        for index, line in enumerate(self.comments):
            if line[1:].partition("=")[0].strip() == key:
                self.comments[index] = new
                return
        self.comments.append(new)

    @property
    def id(self) -> str | None:
        return self.comment("sent_id")

    @property
    def speaker(self) -> str | None:
        return self.comment("speaker")

    @property
    def text(self) -> str:
        """The `# text` comment, or else the tokens with their spaces."""
        return self.comment("text") or "".join(
            token.form + ("" if "SpaceAfter=No" in token.misc else " ") for token in self.tokens()
        ).rstrip(" ")

    def line_of(self, word: int | None) -> int | None:
        """Gives the line of a word in its file, or of the nearest word."""
        return self.lines[min(max(word or 1, 1), len(self.lines)) - 1] if self.lines else None
