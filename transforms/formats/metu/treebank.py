"""The METU-Sabancı treebank's XML. Its CoNLL form has the rows that `itcc` reads.

A file is a paragraph, named by its document's eight digits, an optional `-` and its number; the
paragraphs of a folder are read as documents. MTCC's tool merges them into a file a document, where
`No` is a whole sentence id such as `00016112313.1`; elsewhere that id is the file's stem and `No`.

`<W IX="1" IG='[(1,"ev+Noun+A3sg+P1pl+Loc")(2,"Adj+Rel")]' REL="[2,1,(MODIFIER)]">` is a word, with
its inflectional groups, and its head word, head group and relation. `[,( )]` is unattached. An
apostrophe inside IG, which makes a file ill-formed, is escaped before parsing. A multiword unit
stays one word. MISC keeps the head's group as `MetuGroup`, and other attributes under their names.
A one-file copy also circulates, with no IX or No and with `IG="[(ev+Noun+A3sg)(Adj+Rel)]"`.
"""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from schemas.document import Document
from schemas.errors import FormatError, Reject, excerpt
from schemas.sentence import Sentence
from transforms.formats.format import Format
from transforms.formats.metu.tree import build_sentence
from transforms.formats.metu.xml_tree import Element, decode_xml, opens_with, parse_xml
from transforms.formats.source import Source
from transforms.languages.turkish.tagsets import BOUNDARY

_PARAGRAPH = re.compile(r"([0-9]{8})-?([0-9]{1,6})").fullmatch
_IG_VALUE = re.compile(r"(IG\d{0,3}='\[)((?:(?!IG\d{0,3}=).)*?)(?=\]'[\s>])", re.IGNORECASE)
_GROUPS = re.compile(r'\[ ?\( ?\d+ ?, ?"(.*)" ?\) ?\]|\[\((?!\d+,")(.[^+]*+\+.+)\)\]').fullmatch
_NEXT_GROUP = re.compile(r'" ?\) ?,? ?\( ?\d+ ?, ?"|\)\((?=[A-Z])')
_RELATION = re.compile(r"\[([0-9]{0,6}),(?:([0-9]{0,6}),)?\((.*)\)\]").fullmatch


@dataclass(slots=True)
class Treebank:
    """A document's sentences, as its files are read."""

    sentences: list[Sentence] = field(default_factory=list)
    # By sentence id: its index, and the word that each IX stands for.
    places: dict[str, tuple[int, dict[str, int]]] = field(default_factory=dict)

    def add(self, file: Source, counts: Source) -> None:
        """Reads a file, and counts its repairs and losses in `counts`."""
        text = _IG_VALUE.sub(lambda match: _escaped(match, counts), decode_xml(file))
        root = parse_xml(text, counts)
        elements = root.find("s")
        if not elements and root.tag != "set":
            reason = f"expected METU's <Set> of <S> sentences, but found <{root.tag}> with none"
            raise FormatError(reason, root.line)
        if len(root.find("w")) > sum(len(element.find("w")) for element in elements):
            raise FormatError("a <W> word stands outside every <S> sentence", root.line)
        paragraph = None
        for number, element in enumerate(elements, 1):
            name = "".join(element.attributes.get("no", "").split()) or str(number)
            name = name if "." in name else f"{file_stem(file.path)}.{name}"
            if name in self.places:
                raise FormatError(f"sentence {excerpt(name)} is given twice", element.line)
            if not (words := element.find("w")):
                counts.losses["sentences with no words"] += 1
                continue
            sentence, indices = _sentence(words, counts)
            if paragraph != (paragraph := name.rpartition(".")[0]):
                sentence.comments.append("# newpar")
            sentence.set_comment("sent_id", re.sub(r"[\s/]", "_", name))
            self.places[name] = (len(self.sentences), indices)
            self.sentences.append(sentence)


def file_stem(path: str) -> str:
    return re.sub(r"(?i)(\.xml)?(\.gz)?\Z", "", re.split(r"[/\\]", path)[-1])


def group(name: str) -> tuple[str, int]:
    folder, stem = posixpath.split(name)
    paragraph = _PARAGRAPH(stem)
    return (posixpath.join(folder, paragraph[1]), int(paragraph[2])) if paragraph else (name, -1)


def read(source: Source) -> Iterator[Document | Reject]:
    treebank = Treebank()
    for file in (source, *source.siblings):
        try:
            treebank.add(file, source)
        except FormatError as error:
            yield file.reject(error, source.stem)
            return
    if treebank.sentences:
        yield Document(source.stem, treebank.sentences, line=1)


def _escaped(match: re.Match[str], counts: Source) -> str:
    if "'" in match[2] or "<" in match[2]:
        counts.repairs["unescaped character in an IG value"] += 1
    return match[1] + match[2].replace("'", "&apos;").replace("<", "&lt;")


def _sentence(words: list[Element], counts: Source) -> tuple[Sentence, dict[str, int]]:
    indices: dict[str, int] = {}
    is_numbered = any("ix" in word.attributes for word in words)
    for number, word in enumerate(words, 1):
        index = word.attribute("IX") if is_numbered else str(number)
        if indices.setdefault(index.lstrip("0"), number) != number:
            raise FormatError(f"two words of a sentence have IX {excerpt(index)}", word.line)
    forms = [word.text for word in words]
    if not all(forms):
        raise FormatError("a <W> has no word in it", words[forms.index("")].line)
    lemmas, analyses = zip(*map(_analysis, words), strict=True)
    heads, groups, labels = zip(*(_relation(word, indices) for word in words), strict=True)
    lines = [word.line for word in words]
    sentence = build_sentence(forms, lemmas, analyses, heads, labels, counts.repairs, lines)
    for place, word in enumerate(words):
        if kept := _other_attributes(word, groups[place]):
            given = sentence.misc[place].split("|")
            sentence.misc[place] = "|".join(sorted({*kept, *given} - {"_"}, key=str.lower))
    return sentence, indices


def _analysis(word: Element) -> tuple[str, str]:
    """Gives a word's stem and tags."""
    value = " ".join(word.attributes.get("ig", "").split())
    if value in ("", "[]"):
        return "_", "_"
    if not (groups := _GROUPS(value)):
        raise FormatError(f'expected IG like [(1,"ev+Noun+A3sg")], not {excerpt(value)}', word.line)
    first, *rest = _NEXT_GROUP.split(groups[2] or groups[1])
    plus = first.find("+", 1)  # The stem may itself be a plus sign.
    stem, tags = (first[:plus], first[plus + 1 :]) if plus > 0 else (first, "")
    analysis = f"{BOUNDARY}+".join([tags, *rest]).replace(" ", "").replace("|", "_")
    return stem.strip() or "_", analysis or "_"


def _relation(word: Element, indices: dict[str, int]) -> tuple[int | None, str, str]:
    """Gives a word's head, the head's group, and the relation."""
    value = word.attributes.get("rel", "")
    if not value.strip():
        return None, "", "_"
    if not (parts := _RELATION("".join(value.split()))):
        raise FormatError(f"expected REL like [2,1,(SUBJECT)], not {excerpt(value)}", word.line)
    head = parts[1].lstrip("0")
    if head and head not in indices:
        reason = f"head {head} is out of range: the sentence has {len(indices)} words"
        raise FormatError(reason, word.line)
    return indices[head] if head else 0, parts[2] or "", parts[3] or "_"


def _other_attributes(word: Element, head_group: str) -> list[str]:
    pairs = [("MetuGroup", head_group)] + [
        (key.rpartition("}")[2].upper(), value)
        for key, value in word.attributes.items()
        if key not in ("ix", "ig", "rel")
    ]
    values = ((key, "_".join(value.replace("|", " ").split())) for key, value in pairs)
    return [f"{key}={value}" for key, value in values if value]


FORMAT = Format(
    "metu",
    (".xml",),
    lambda opening: opens_with(opening, r"<(Set\s++sentences|S\s++No|W\s++I[XG])\s*+="),
    read=read,
    group=group,
    also="itcc",
)
