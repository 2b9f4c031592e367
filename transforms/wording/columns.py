"""The columns of the `mentions` table that tie a mention to the user's text."""

from schemas.document import Document
from transforms.wording.names import Names
from transforms.wording.offsets import Offsets


def wording_columns(documents: list[Document]) -> dict[str, list]:
    """Gives offsets only where the `documents` table has a text for them to point into."""
    spans: list[tuple[int | None, int | None, str | None]] = []
    names: list[str | None] = []
    for document in documents:
        if not document.mentions:
            continue
        if document.text is None:
            spans += [(None, None, None)] * len(document.mentions)
        else:
            offsets = Offsets(document)
            spans += ((a, b, offsets.text[a:b]) for a, b in map(offsets.of, document.mentions))
        best = Names(document)
        found = (best.of(mention.entity) for mention in document.mentions)
        names += (name.text if name else None for name in found)
    return {
        "char_start": [start for start, _, _ in spans],
        "char_end": [end for _, end, _ in spans],
        "char_text": [text for _, _, text in spans],
        "entity_name": names,
    }
