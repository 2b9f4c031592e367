"""Small labelled Turkish documents for the tests of features and of the ranker."""

from collections import Counter
from pathlib import Path

from schemas.errors import Reject
from transforms.analysis.analyzers import analyze_documents
from transforms.analysis.markers import detect_markers
from transforms.formats.registry import read_source
from transforms.formats.source import Source

CORPUS = Path(__file__).parent.parent / "corpus"

STORY = """\
[Nermin](nermin) sabah erkenden kalktı{A3sg nermin}.
Çantasını{P3sg nermin} aldı{A3sg nermin}, evden çıktı{A3sg nermin}.
[Otobüs](otobus) gecikmişti{A3sg otobus}.

Çok yoruldum{A1sg nermin}, dedi{A3sg nermin} [Nermin](nermin).
"""


def read_inline(text, name="belge"):
    data = text if isinstance(text, bytes) else text.encode()
    [item] = read_source(Source(data, f"{name}.txt", name), "inline")
    return item


def analysed(text=STORY, name="belge"):
    document = read_inline(text, name)
    assert not isinstance(document, Reject), document
    analyze_documents([document], Counter())
    detect_markers(document)
    return document


def shown_chains(document):
    return [[document.text_of(each) for each in chain] for chain in document.chains.values()]
