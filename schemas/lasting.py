"""Ids for the entities that last through the parts of a very long document.

The parts are resolved and written apart, so such an id is made from the entity's name.
"""

import hashlib
import re

_LASTING = re.compile(r"d\d+\.n(1\d{12})").fullmatch


def lasting_id(document_number: int, name: str) -> str:
    digest = int.from_bytes(hashlib.sha256(name.encode()).digest())
    return f"d{document_number + 1}.n1{digest % 10**12:012}"


def lasting_number(entity: str) -> int | None:
    """Gives a lasting entity's number, which is beyond that of any other."""
    return int(match[1]) if (match := _LASTING(entity)) else None
