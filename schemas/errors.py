"""The errors that are the user's to fix, and are therefore shown without a traceback."""

from dataclasses import dataclass


class ProdropError(Exception):
    """A failure whose message says all that a user needs."""


class UsageError(ProdropError):
    """Arguments that cannot work, whatever the input holds."""


class FormatError(ProdropError):
    """A fault in a document. The code that knows the file turns it into a Reject."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason, line)
        self.reason = reason
        self.line = line

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}" if self.line else self.reason


@dataclass(frozen=True, slots=True)
class Reject:
    """A document, or a whole file, that could not be read."""

    file: str
    line: int | None
    document: str | None
    reason: str

    def __str__(self) -> str:
        line = f":{self.line}" if self.line else ""
        document = f" (document {self.document})" if self.document else ""
        return f"{self.file}{line}: {self.reason}{document}"


def excerpt(value: object, length: int = 60) -> str:
    """Quotes an offending value, cut short enough for a message."""
    text = str(value)
    return repr(text if len(text) <= length else text[:length] + "…")
