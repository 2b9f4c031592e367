"""The manual's pages as steps to follow, and a folder with tiny files under the names they use."""

import json
import re
import shlex
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import raw_corpora
from jobs import ROOT, SAMPLES, corpus, put
from markdown_it import MarkdownIt
from notations import corrected

import prodrop

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
_MARKDOWN = MarkdownIt().enable("table")


class Block(NamedTuple):
    """A fenced block, or a command within a line. `kind` is empty for a shell."""

    kind: str
    text: str
    file: str = ""  # follows the kind on the fence, where the block is an example of a format
    printed: str = ""  # the `text` block straight after it


def tokens_of(page: Path):
    """Yields a page's blocks, each followed by what stands within it."""
    for token in _MARKDOWN.parse(page.read_text(encoding="utf-8")):
        yield from (token, *(token.children or ()))


def blocks_of(page: Path) -> list[Block]:
    blocks, follows_code = [], False
    for token in tokens_of(page):
        if token.type == "fence" and token.info == "text" and follows_code:
            blocks[-1] = blocks[-1]._replace(printed=token.content)
        elif token.type == "fence":
            kind, _, file = token.info.partition(" ")
            blocks.append(Block(kind, token.content, file))
        elif token.type == "code_inline" and token.content.startswith(("python ", "pip install ")):
            blocks.append(Block("", token.content))
        follows_code = token.type == "fence" and token.info in ("", "python")
    return blocks


def commands_of(script: str) -> Iterator[list[str]]:
    """Yields each command's words, with the optional flags of a synopsis taken as given."""
    for line in re.split(r"\n|&&", script.replace("\\\n", "")):
        line = re.sub(r"\[(--[^]]*)\]", r"\1", line).removesuffix("&")
        if words := shlex.split(line.replace(".venv/bin/python", "python"), comments=True):
            yield words


def anchors_of(page: Path) -> set[str]:
    """Gives the names that GitHub makes of a page's headings."""
    tokens = _MARKDOWN.parse(page.read_text(encoding="utf-8"))
    titles = [tokens[at + 1].content for at, t in enumerate(tokens) if t.type == "heading_open"]
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


EXAMPLES = {block.file: block.text for page in PAGES for block in blocks_of(page) if block.file}


def stock(folder: Path) -> None:
    labelled, story = corpus(documents=8), "Elif eve geldi. Çantasını açtı.\n"
    layers = [raw_corpora.label(name, raw_corpora.SPANS, raw_corpora.LINKS) for name in "AB"]
    export = json.dumps(raw_corpora.labelbox_row(*layers))
    files = {
        **EXAMPLES,
        **{f"{name}.conllu": labelled for name in ("corpus", "key", "gold", "system", "a")},
        **{f"{name}.ndjson": export for name in ("export", "a", "b")},
        "corpus/train.conllu": labelled,
        "held_out/held.conllu": labelled,
        "story.txt": story,
        "texts/story.txt": story,
        "texts/saatci.txt": (SAMPLES / "saatci.txt").read_bytes(),
        "not.txt": "Okul bahçesinde oynuyorduk.\n",
        "reviews.csv": "no,yorum\n1,Kargom geldi. Kutusu ezilmişti.\n",
        "chats/sohbet.txt": (ROOT / "tests/cases/chats/whatsapp-android.txt").read_bytes(),
    }
    for name, content in files.items():
        put(folder / name, content)
    documents = prodrop.read(folder / "gold.conllu")
    for name in ("response", "system", "b"):
        prodrop.write(documents, folder / f"{name}.itcc")
    put(folder / "corrected/d0.corrected.json", corrected(documents[0], []))
    shutil.copytree(SAMPLES, folder / "pipelines/samples")
