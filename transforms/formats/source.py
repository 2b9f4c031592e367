"""What a reader is given: bytes, where they came from, and somewhere to count what it did."""

import codecs
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from schemas.errors import FormatError, Reject


class Columns(NamedTuple):
    """The columns of a table that the user named."""

    text: str | None = None
    id: str | None = None
    speaker: str | None = None


@dataclass(slots=True)
class Source:
    """A file, or a run of whole documents cut from one."""

    data: bytes
    path: str = "<text>"  # for messages
    name: str = "text"  # the path below the input folder, without its extension
    encoding: str | None = None  # None is the format's own default
    layer: str | None = None
    columns: Columns = field(default_factory=Columns)
    is_response: bool = False  # it is to be scored, so a model's clusters go before the gold ones
    may_be_written: bool = True  # if not, a reader need keep nothing for its writer
    first_line: int = 1
    first_number: int = 0  # documents of the file that come before `data`
    part: int = 0  # above 0, `data` starts inside a document
    continues: bool = False  # `data` ends inside a document
    preamble: str = ""  # the last match of `Cuts.preamble` before `data`, or a `Slice`'s own
    siblings: list["Source"] = field(default_factory=list)  # the rest of a document's files
    treebank: Mapping[str, Callable[[], bytes]] | None = None  # --treebank: path to loader
    repairs: Counter[str] = field(default_factory=Counter)  # harmless faults, by kind
    losses: Counter[str] = field(default_factory=Counter)  # what the model cannot hold, by kind
    guesses: Counter[str] = field(default_factory=Counter)  # made for want of --from

    @property
    def stem(self) -> str:
        """The file's own name, for a document that has no id."""
        return self.name.rpartition("/")[2]

    def text(self, default_encoding: str = "utf-8") -> str:
        """Decodes the bytes, without a BOM and with every line end as `\\n`."""
        encoding = self.encoding or default_encoding
        try:
            text = codecs.decode(self.data, encoding)
        except UnicodeDecodeError as error:
            raise FormatError(
                f"the bytes {error.object[error.start : error.end]!r} are not {encoding}; "
                "name the file's encoding with --encoding, such as --encoding windows-1254",
                self.first_line + self.data.count(b"\n", 0, error.start),
            ) from None
        if "\0" in text:
            raise FormatError(
                "the file holds NUL bytes; if it is text, try --encoding utf-16", self.first_line
            )
        text = text.removeprefix("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    def utf8(self) -> bytes:
        """Gives `text()` as UTF-8, which most files are already."""
        data, is_utf8 = self.data, self.encoding in (None, "utf-8")
        if is_utf8 and not (data.startswith(codecs.BOM_UTF8) or b"\r" in data or b"\0" in data):
            with suppress(UnicodeDecodeError):
                data.decode()
                return data
        return self.text().encode()

    def reject(self, error: FormatError, document: str | None = None) -> Reject:
        return Reject(self.path, error.line, document, error.reason)
