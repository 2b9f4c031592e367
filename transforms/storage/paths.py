"""Paths as text, whatever filesystem they are on."""

import os
import re

_SCHEME = re.compile(r"[a-zA-Z][-+.a-zA-Z0-9]+://").match
_SEPARATOR = os.sep


def is_remote(path: str) -> bool:
    return bool(_SCHEME(path))


def join(folder: str, relative: str) -> str:
    return f"{folder.rstrip('/')}/{relative}"


def with_slashes(path: str) -> str:
    """Windows takes either separator, and all else here knows only the slash."""
    return path if is_remote(path) else path.replace(_SEPARATOR, "/")


def canonical(path: str) -> str:
    """Gives the one spelling by which two paths to the same file compare equal."""
    return path.rstrip("/") if is_remote(path) else with_slashes(os.path.realpath(path))


def bucket_and_key(path: str) -> tuple[str, str]:
    bucket, _, key = path.partition("://")[2].partition("/")
    return bucket, key
