"""Compares an analysis with a treebank, a surface token at a time."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from schemas.document import Document, Marker
from schemas.sentence import Sentence
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.languages.persons import shown_tags
from transforms.languages.turkish.spelling import fold
from transforms.languages.turkish.training.treebanks import surface_tokens

# A sentence, a token in it and a tag.
Tagged = tuple[int, int, str]
Span = tuple[int, int]

_BARE_PARTICLES = ("mı", "mi", "mu", "mü", "değil", "ise")
_ASCII = str.maketrans("çğıöşüâîûÇĞİÖŞÜÂÎÛ", "cgiosuaiuCGIOSUAIU")


class Score(NamedTuple):
    right: int
    gold: int
    found: int

    @classmethod
    def of(cls, gold: set, found: set) -> "Score":
        return cls(len(gold & found), len(gold), len(found))

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.gold + self.found, 1)


def surface_forms(gold: Document) -> list[list[str]]:
    return [[token.form for token in sentence.tokens()] for sentence in gold.sentences]


def analyzed(document: Document, model: str | None) -> Document:
    analyze_documents([document], Counter(), model=model)
    detect_markers(document)
    return document


def without_letters(form: str) -> str:
    return form.translate(_ASCII)


def from_gold_tokens(
    gold: Document, model: str | None, typed: Callable[[str], str] = str
) -> Document:
    sentences = [Sentence.from_forms(list(map(typed, forms))) for forms in surface_forms(gold)]
    return analyzed(Document(gold.id, sentences), model)


def from_raw_text(gold: Document, model: str | None) -> Document:
    """Analyses the sentences as one paragraph, so that nothing shows where they end."""
    return analyzed(Document(gold.id, text=" ".join(s.text for s in gold.sentences)), model)


def gold_tags(gold: Document) -> set[Tagged]:
    """The markers that the treebank's features show, with its mistakes."""
    tagged = set()
    for index, sentence in enumerate(gold.sentences):
        for number, token in enumerate(sentence.tokens()):
            words = range(token.first - 1, token.last)
            shown = [shown_tags(sentence.upos[word], sentence.feats[word]) for word in words]
            possessives, agreements = ([t for t in tags if t] for tags in zip(*shown, strict=True))
            if fold(token.form) in _BARE_PARTICLES:
                agreements = []
            agreements.sort(key=lambda tag: tag == "A3sg")
            tagged |= {(index, number, tag) for tag in possessives[:1] + agreements[:1]}
    return tagged


def written_markers(document: Document) -> dict[Tagged, Marker]:
    """The markers that a user gets, but for the inferred ones."""
    token_of = [
        [number for number, t in enumerate(s.tokens()) for _ in range(t.first, t.last + 1)]
        for s in document.sentences
    ]
    return {
        (marker.sentence, token_of[marker.sentence][marker.word - 1], marker.tag): marker
        for marker in document.markers
        if not marker.inferred
    }


def marker_score(gold: set[Tagged], found: set[Tagged], prefix: str) -> Score:
    return Score.of(
        *({each for each in tags if each[2].startswith(prefix)} for tags in (gold, found))
    )


def statuses(gold: Document, found: Document) -> Counter[tuple[str, str, str]]:
    """Counts the markers that both have, by kind, status on the gold tree and status on ours."""
    detect_markers(gold)
    theirs, ours = written_markers(gold), written_markers(found)
    return Counter(
        (key[2][0], theirs[key].status, ours[key].status) for key in theirs.keys() & ours
    )


class _Token(NamedTuple):
    span: Span
    head: Span | None
    is_punctuation: bool


def _placed_sentences(document: Document) -> Iterator[list[_Token]]:
    """Places tokens by counting the characters that are not white space."""
    end = 0
    for sentence in document.sentences:
        tokens = surface_tokens(sentence)
        spans = [(end, end := end + len("".join(token.form.split()))) for token in tokens]
        yield [
            _Token(span, spans[token.head - 1] if token.head else None, token.label.upos == "PUNCT")
            for span, token in zip(spans, tokens, strict=True)
        ]


def tree_scores(gold: Document, found: Document) -> Sequence[float]:
    """Token F1, sentence F1, and the share of gold tokens but punctuation with the right head."""
    both = [list(_placed_sentences(document)) for document in (gold, found)]
    theirs, ours = ([token for sentence in each for token in sentence] for each in both)
    heads = {token.span: token.head for token in ours}
    attached = [heads.get(t.span, ()) == t.head for t in theirs if not t.is_punctuation]
    return (
        Score.of({token.span for token in theirs}, set(heads)).f1,
        Score.of(*({(s[0].span[0], s[-1].span[1]) for s in each} for each in both)).f1,
        100 * sum(attached) / len(attached),
    )
