"""Joins the stand-off labels to a folder of their texts, as CorefUD files that `convert` reads."""

import argparse
import hashlib
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import prodrop
from pipelines.runtime import cli
from schemas.document import ZERO_TAGS, Document, Mention
from schemas.errors import ProdropError
from schemas.sentence import Sentence
from transforms.languages.turkish.tokenizer import Span, tokenize

LABELS = Path(__file__).with_name("labels")
_KINDS = ("turn", "overt", *ZERO_TAGS)


class Label(NamedTuple):
    """A turn and its speaker, or a mention and its entity. A zero's characters are its owner's."""

    kind: str
    start: int
    end: int
    name: str


@dataclass
class Passage:
    start: int
    end: int
    labels: list[Label] = field(default_factory=list)


def read_labels(path: Path, texts: Path) -> tuple[str, list[Passage]]:
    """Gives the text that a file of labels belongs to, and its labelled passages."""
    header: dict[str, str] = {}
    passages: list[Passage] = []
    for number, line in enumerate(path.read_text(encoding="utf-8-sig").splitlines(), 1):
        match line.split():
            case []:
                pass
            case ["source" | "sha256" as key, value]:
                header[key] = value
            case ["passage", start, end] if (start + end).isdecimal():
                passages.append(Passage(int(start), int(end)))
            case [kind, start, end, name] if (
                passages and kind in _KINDS and (start + end).isdecimal()
            ):
                passages[-1].labels.append(Label(kind, int(start), int(end), name))
            case _:
                raise ProdropError(f"{path}:{number}: expected KIND START END NAME, found {line!r}")
    if len(header) < 2:
        raise ProdropError(f"{path}:1: expected the lines `source` and `sha256`")
    source = texts / header["source"]
    data = source.read_bytes()
    if (found := hashlib.sha256(data).hexdigest()) != header["sha256"]:
        raise ProdropError(
            f"{source} is not the text that {path} labels: "
            f"its SHA-256 is {found}, and should be {header['sha256']}"
        )
    return data.decode(), passages


def _sentences(text: str, passage: Passage) -> Iterator[tuple[str, list[Span]]]:
    """Cuts the text so that every mention has whole words of one sentence."""
    turns = [each for each in passage.labels if each.kind == "turn"]
    mentions = [each for each in passage.labels if each.kind != "turn"]
    edges = {m.end for m in mentions} | {m.start for m in mentions if m.kind == "overt"}
    inside = {at for each in mentions for at in range(each.start + 1, each.end)}
    for _, start, end, speaker in turns or [Label("turn", passage.start, passage.end, "")]:
        words: list[Span] = []
        for sentence in tokenize(text[start:end]):
            for first, last in ((start + a, start + b) for a, b in sentence):
                cuts = [first, *(at for at in range(first + 1, last) if at in edges), last]
                words += zip(cuts, cuts[1:], strict=False)
            if words[-1][1] not in inside:
                yield speaker, words
                words = []


def joined(name: str, text: str, passage: Passage) -> Document:
    document = Document(name)
    starts, ends, before = {}, {}, None
    for index, (speaker, spans) in enumerate(_sentences(text, passage)):
        sentence = Sentence.from_forms([text[start:end] for start, end in spans])
        starts |= {start: word for word, (start, _) in enumerate(spans, 1)}
        ends |= {end: (index, word) for word, (_, end) in enumerate(spans, 1)}
        sentence.misc = ["SpaceAfter=No" if end in starts else "_" for _, end in spans]
        if before is None or "\n\n" in text[before : spans[0][0]]:
            sentence.comments.append("# newpar")
        if speaker:
            sentence.set_comment("speaker", speaker)
        document.sentences.append(sentence)
        before = spans[-1][1]
    for kind, start, end, entity in passage.labels:
        if kind == "turn":
            continue
        if end not in ends or (kind == "overt" and start not in starts):
            raise ProdropError(f"{name}: the label {kind} {start} {end} is not on a word")
        index, last = ends[end]
        document.mentions.append(
            Mention(entity, index, tuple(range(starts[start], last + 1)), head=(last, 0))
            if kind == "overt"
            else Mention(entity, index, kind="zero", owner=last, tag=kind)
        )
    document.sort_mentions()
    return document


def read_joined(path: Path, texts: Path) -> list[Document]:
    """Gives a document for each passage of a file of labels."""
    text, passages = read_labels(path, texts)
    return [
        joined(path.stem + (f"_{number}" if len(passages) > 1 else ""), text, passage)
        for number, passage in enumerate(passages, 1)
    ]


def _join(arguments: argparse.Namespace) -> int:
    paths = sorted(arguments.labels.rglob("*.labels"))
    if not paths:
        raise ProdropError(f"--labels {arguments.labels} holds no .labels file")
    # Every text is checked before any file is written.
    read = {path: read_joined(path, arguments.texts) for path in paths}
    for path, documents in read.items():
        prodrop.write(
            documents, arguments.output / path.relative_to(arguments.labels).with_suffix(".conllu")
        )
    print(f"wrote {len(read)} files to {arguments.output}")
    return cli.DONE


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m corpus.join", description=__doc__)
    parser.add_argument("--texts", type=Path, required=True, metavar="DIR")
    parser.add_argument("--output", type=Path, required=True, metavar="DIR")
    parser.add_argument("--labels", type=Path, default=LABELS, metavar="DIR", help="default: ours")
    return cli.run_command(lambda: _join(parser.parse_args(argv)))


if __name__ == "__main__":
    sys.exit(main())
