"""`nlp.add_pipe("prodrop")`. spaCy imports this by its entry point, so it loads nothing itself.

Each chain is a span group, `doc.spans["coref_clusters_1"]` and so on, as spaCy's own coreference
has it. A dropped pronoun is in its chain as the token that owns it, labelled with its tag.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import tee
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, SpanGroup, Token

from schemas.document import ZERO_TAGS, Document
from transforms.languages import DEFAULT_LANGUAGE

if TYPE_CHECKING:
    from transforms.library.resolving import Options

_PREFIX = "coref_clusters"
_IS_CLUSTER = re.compile(rf"{_PREFIX}_\d+").fullmatch


class Zero(NamedTuple):
    """A dropped pronoun, as `token._.zeros` lists it."""

    tag: str
    cluster: str  # its key in `doc.spans`
    name: str | None  # of its entity


def _zeros_of(token: Token) -> list[Zero]:
    """Reads the spans, which a `DocBin` keeps even without user data."""
    return [
        Zero(span.label_, key, group.attrs.get("name"))
        for key, group in token.doc.spans.items()
        if _IS_CLUSTER(key) and token.i in group.attrs.get("owners", ())
        for span in group
        if span.end == token.i + 1 and span.label_ in ZERO_TAGS
    ]


Token.set_extension("zeros", getter=_zeros_of, force=True)
Doc.set_extension("filled", default=None, force=True)


@dataclass
class Component:
    options: "Options"
    min_confidence: float

    def __call__(self, doc: Doc) -> Doc:
        return next(self.pipe([doc]))

    def pipe(self, docs: Iterable[Doc], batch_size: int | None = None) -> Iterator[Doc]:
        from transforms.library.resolving import resolve

        docs, copies = tee(docs)
        documents = resolve((doc.text for doc in copies), **self.options)
        for doc, document in zip(docs, documents, strict=True):
            _set_chains(doc, document)
            doc._.filled = document.filled(self.min_confidence)
            yield doc


def _set_chains(doc: Doc, document: Document) -> None:
    from transforms.wording.names import Names
    from transforms.wording.offsets import Offsets

    for key in list(filter(_IS_CLUSTER, doc.spans)):
        del doc.spans[key]
    offsets, names = Offsets(document), Names(document)
    for number, (entity, chain) in enumerate(document.chains.items(), 1):
        spans = []
        for mention in chain:
            owner = mention.owner
            start, end = offsets.token(mention.sentence, owner) if owner else offsets.of(mention)
            # spaCy may cut `Elif'in` in two, or keep `Ali-Veli` as one.
            span = doc.char_span(start, end, mention.tag or "", alignment_mode="expand")
            assert span is not None
            spans.append(span)
        name = names.of(entity)
        attributes = {
            "name": name.text if name else None,
            "confidences": [mention.confidence for mention in chain],
            "owners": [span.end - 1 for span in spans if span.label],
        }
        key = f"{_PREFIX}_{number}"
        doc.spans[key] = SpanGroup(doc, name=key, attrs=attributes, spans=spans)


@Language.factory(
    "prodrop",
    assigns=["doc.spans", "doc._.filled"],
    default_config={
        "ranker": "small",
        "encoder": None,
        "scheme": None,
        "language": DEFAULT_LANGUAGE,
        "min_confidence": 0.0,
    },
)
def make_component(
    nlp: Language,
    name: str,
    ranker: str,
    encoder: str | None,
    scheme: Any,
    language: str,
    min_confidence: float,
) -> Component:
    options: Options = {
        "ranker": ranker,
        "encoder": encoder,
        "scheme": scheme,
        "language": language,
    }
    return Component(options, min_confidence)
