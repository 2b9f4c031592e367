"""Scores two large CorefUD files a few documents at a time, on every core.

Reading is more than half of the work, and documents are scored apart from each other. This takes
only the usual case, in which both files hold the same documents in the same order. At any
surprise it gives up, and reading the files whole then explains what is wrong.
"""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from functools import partial
from itertools import pairwise
from signal import SIG_IGN, SIGINT, signal
from typing import NamedTuple

from schemas.document import Document
from schemas.errors import ProdropError
from transforms import storage
from transforms.formats.conllu import corefud
from transforms.formats.format import OPENING_BYTES
from transforms.formats.registry import detect_format, read_source
from transforms.formats.source import Source
from transforms.reading.pieces import read_whole
from transforms.scoring.counts import Tally
from transforms.scoring.files import reading_notes
from transforms.scoring.oddities import Oddities, oddity_warnings
from transforms.scoring.pairing import pair_documents
from transforms.scoring.rules import Request, Rules, choose_rules
from transforms.scoring.scores import Scores, count_pairs

BATCH_BYTES = 1 << 18
MOST_WORKERS = 8


class _Slice(NamedTuple):
    """Whole documents of a file."""

    path: str
    start: int
    size: int
    first_line: int
    preamble: str


class _Result(NamedTuple):
    rules: Rules
    tallies: list[Tally]
    oddities: Oddities
    repairs: list[Counter[str]]  # of the key and of the response


def score_in_batches(key: str, response: str, request: Request) -> Scores | None:
    """The scores, without their documents, or None where the files must be read whole."""
    try:
        batches = _batches(key, response)
        if len(batches) < 2:
            return None
        workers = min(os.cpu_count() or 1, MOST_WORKERS, len(batches))
        # Ctrl-C reaches the workers too, and each would print a traceback.
        pool = ProcessPoolExecutor(workers, initializer=signal, initargs=(SIGINT, SIG_IGN))
        try:
            results = list(pool.map(partial(_score_batch, request), batches))
        finally:
            pool.shutdown(cancel_futures=True)
    except (ProdropError, OSError, BrokenExecutor):
        return None
    rules = results[0].rules
    if any(result.rules != rules for result in results):
        return None
    warnings = []
    for side, path in enumerate((key, response)):
        warnings += reading_notes(path, sum((each.repairs[side] for each in results), Counter()))
    warnings += oddity_warnings(sum((each.oddities for each in results), Counter()), rules)
    return Scores([], [tally for each in results for tally in each.tallies], rules, warnings)


def _batches(key: str, response: str) -> list[tuple[_Slice, _Slice]]:
    """Cuts both files before the same documents."""
    if not all(os.path.isfile(path) and path[-3:].lower() != ".gz" for path in (key, response)):
        return []
    (gold, gold_starts), (found, found_starts) = _documents_of(key), _documents_of(response)
    if len(gold_starts) != len(found_starts):
        return []
    cuts = [(0, 0)]
    for cut in list(zip(gold_starts, found_starts, strict=True))[1:]:
        if cut[0] - cuts[-1][0] >= BATCH_BYTES:
            cuts.append(cut)
    in_key, in_response = zip(*cuts, (len(gold), len(found)), strict=True)
    return list(zip(_slices(key, gold, in_key), _slices(response, found, in_response), strict=True))


def _documents_of(path: str) -> tuple[bytes, list[int]]:
    """A file's bytes, and where its documents start if it is CorefUD."""
    data = read_whole(path)
    if detect_format(os.path.splitext(path)[1], data[:OPENING_BYTES]).name != "corefud":
        return data, []
    return data, [start for start, _ in corefud.document_starts(data)]


def _slices(path: str, data: bytes, cuts: Sequence[int]) -> Iterator[_Slice]:
    line, preamble = 1, ""
    for start, end in pairwise(cuts):
        yield _Slice(path, start, end - start, line, preamble)
        line += data.count(b"\n", start, end)
        if declarations := corefud.PREAMBLE.findall(data, start, end):
            preamble = declarations[-1].decode(errors="replace")


def _score_batch(request: Request, batch: tuple[_Slice, _Slice]) -> _Result:
    (key, key_repairs), (response, response_repairs) = map(_read, batch)
    warnings: list[str] = []
    pairs = pair_documents(key, response, warnings)
    rules = choose_rules(pairs, request, warnings)
    if warnings:
        raise ProdropError(warnings[0])
    return _Result(rules, *count_pairs(pairs, rules), [key_repairs, response_repairs])


def _read(part: _Slice) -> tuple[list[Document], Counter[str]]:
    data = b"".join(storage.read_blocks(part.path, part.start, part.size))
    source = Source(data, part.path, first_line=part.first_line, preamble=part.preamble)
    documents = []
    for item in read_source(source, "corefud"):
        if not isinstance(item, Document):
            raise ProdropError(str(item))
        documents.append(item)
    return documents, Counter({f"repaired/{kind}": n for kind, n in source.repairs.items()})
