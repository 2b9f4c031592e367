"""The Marmara Turkish Coreference Corpus: stand-off mentions and chains over METU's treebank.

`<mention id sentenceNo fromWordIX toWordIX>` points to words of a sentence, both ends included, and
`<chain>` lists mentions by `mentionId`. A mention's text must be those words; spaces and the `_` of
a multiword unit do not count. A mention in no chain is an entity of its own. The document is every
paragraph of `--treebank` that shares its eight digits, or else MTCC's merged file of that name.
"""

import re
import unicodedata
from collections.abc import Iterator

from schemas.document import Document, Mention
from schemas.errors import FormatError, Reject, excerpt
from schemas.limits import MAX_DOCUMENT_WORDS
from transforms.formats.format import Format
from transforms.formats.metu.treebank import Treebank, file_stem, group
from transforms.formats.metu.xml_tree import Element, decode_xml, opens_with, parse_xml
from transforms.formats.source import Source

_XML_NAME = re.compile(r"\.xml(\.gz)?\Z", re.IGNORECASE).search
_DOCUMENT_ID = re.compile(r"[0-9]{8}").match


def read(source: Source) -> Iterator[Document | Reject]:
    root = parse_xml(decode_xml(source), source)
    try:
        yield _document(root, source)
    except FormatError as error:
        yield source.reject(error, source.stem)


def _document(root: Element, source: Source) -> Document:
    if not (lists := root.find("mentions")):
        reason = f"expected MTCC's <coref> with <mentions>, but found <{root.tag}> without them"
        raise FormatError(reason, root.line)
    elements = [element for each in lists for element in each.find("mention")]
    treebank = _load(elements, source)
    document = Document(source.stem, treebank.sentences, line=root.line)
    mentions: dict[str, tuple[Mention, str]] = {}
    budget = MAX_DOCUMENT_WORDS
    for element in elements:
        name = element.attribute("id")
        if name in mentions:
            raise FormatError(f"two mentions have the id {excerpt(name)}", element.line)
        mention = _mention(element, treebank)
        if (budget := budget - len(mention.words)) < 0:
            reason = f"the mentions cover more than {MAX_DOCUMENT_WORDS:,} words"
            raise FormatError(reason, element.line)
        words = document.text_of(mention)
        mentions[name] = (mention, _letters(words))
        _check_text(element, name, document, *mentions[name])
    chains = root.find("chain")
    unchained = dict(mentions)
    for number, chain in enumerate(chains, 1):
        for member in chain.find("mention"):
            name = member.attribute("mentionId")
            if name not in mentions:
                source.losses["dangling links"] += 1
                continue
            mention, letters = mentions[name]
            _check_text(member, name, document, mention, letters)
            document.mentions.append(Mention(str(number), mention.sentence, mention.words))
            unchained.pop(name, None)
    for number, (mention, _) in enumerate(unchained.values(), len(chains) + 1):
        document.mentions.append(Mention(str(number), mention.sentence, mention.words))
    return document


def _document_id(stem: str) -> str:
    digits = _DOCUMENT_ID(stem)
    return digits[0] if digits else stem


def _load(mentions: list[Element], source: Source) -> Treebank:
    """Reads only the files of the documents that the mentions point into."""
    if source.treebank is None:
        raise FormatError(
            "MTCC holds no text of its own: pass --treebank with the folder of the "
            "METU-Sabancı treebank's XML files",
            1,
        )
    files: dict[str, dict[str, str]] = {}
    for path in sorted(filter(_XML_NAME, source.treebank)):
        stem = file_stem(path)
        files.setdefault(_document_id(stem), {}).setdefault(stem, path)
    wanted: dict[str, int] = {}
    for mention in mentions:
        stem = mention.attribute("sentenceNo").rsplit(".", 1)[0]
        wanted.setdefault(_document_id(stem), mention.line)
    treebank = Treebank()
    for name, line in (wanted or {_document_id(source.stem): 1}).items():
        if name not in files:
            raise FormatError(f"--treebank has no XML file of document {excerpt(name)}", line)
        paragraphs = sorted((stem for stem in files[name] if group(stem)[1] >= 0), key=group)
        for stem in paragraphs or [min(files[name])]:
            path = files[name][stem]
            try:
                treebank.add(Source(source.treebank[path](), path, stem, source.encoding), source)
            except FormatError as error:
                place = f"{stem}.xml" + (f":{error.line}" if error.line else "")
                raise FormatError(f"in {place} of --treebank: {error.reason}", line) from None
    if not treebank.sentences:
        raise FormatError("its files in --treebank have no sentence", 1)
    for sentence in treebank.sentences:
        sentence.lines = ()  # They are lines of other files.
    return treebank


def _mention(element: Element, treebank: Treebank) -> Mention:
    what = f"mention {excerpt(element.attribute('id'))}, {excerpt(element.text)},"
    name = element.attribute("sentenceNo")
    if name not in treebank.places:
        reason = f"{what} is in sentence {excerpt(name)}, which --treebank lacks"
        raise FormatError(reason, element.line)
    index, words = treebank.places[name]
    ends = [element.attribute(end) for end in ("fromWordIX", "toWordIX")]
    first, last = (words.get(end.lstrip("0"), 0) for end in ends)
    if not 0 < first <= last:
        raise FormatError(
            f"{what} lies outside its sentence: it spans the words {excerpt(' to '.join(ends))}, "
            f"and {excerpt(treebank.sentences[index].text)} has {len(words)}",
            element.line,
        )
    return Mention("", index, tuple(range(first, last + 1)))


def _letters(text: str) -> str:
    return unicodedata.normalize("NFC", text).replace(" ", "").replace("_", "").replace("’", "'")


def _check_text(
    element: Element, name: str, document: Document, mention: Mention, letters: str
) -> None:
    if element.text and _letters(element.text) != letters:
        sentence = document.sentences[mention.sentence]
        raise FormatError(
            f"mention {excerpt(name)} has the text {excerpt(element.text, 200)}, but its words in "
            f"sentence {sentence.id} are {excerpt(document.text_of(mention), 200)}",
            element.line,
        )


FORMAT = Format(
    "mtcc",
    (".xml",),
    lambda opening: opens_with(opening, r"<(mentions\s*+/?>|coref\s*+>)"),
    read=read,
)
