"""Logging: silent by default, JSON lines on request, and never a secret."""

import json
import logging
import os
import re
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

_LOGGER = logging.getLogger("prodrop")
_SECRET_NAME = re.compile(r"secret|token|password|access_key|api_key|credential", re.IGNORECASE)
_URL_LOGIN = re.compile(r"(?<=://)[^/@\s:]+:[^/@\s]+@")
_secrets: set[str] = set()


def remember_secrets(flags: Sequence[str]) -> None:
    """Notes the values of the flags and environment variables whose names say they are secret."""
    pairs = list(os.environ.items())
    for flag, following in zip(flags, [*flags[1:], ""], strict=False):
        name, equals, value = flag.partition("=")
        if name.startswith("--"):
            pairs.append((name, value if equals else following))
    _secrets.update(value for name, value in pairs if _SECRET_NAME.search(name) and len(value) > 5)


def redact(text: str) -> str:
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "***").replace(json.dumps(secret)[1:-1], "***")
    return _URL_LOGIN.sub("***@", text)


def log_event(event: str, level: int = logging.INFO, **fields: Any) -> None:
    _LOGGER.log(level, event, extra={"fields": fields})


class _TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = "".join(f" {k}={v}" for k, v in getattr(record, "fields", {}).items())
        return redact(f"{record.levelname} {record.name}: {super().format(record)}{fields}")


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "severity": record.levelname,
            "logger": record.name,
            "message": super().format(record),
        }
        return redact(json.dumps(entry | getattr(record, "fields", {}), ensure_ascii=False))


def _log_thread_failure(failure: Any) -> None:
    """Beam's threads fail in numbers when a worker dies, and the job reports that itself."""
    logging.getLogger("threading").error("a thread failed", exc_info=failure.exc_value)


@contextmanager
def logging_as(log_format: str, *, verbose: bool) -> Iterator[None]:
    """Sends logs to standard error. Other libraries are heard only with `verbose`."""
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonFormatter() if log_format == "json" else _TextFormatter())
    if not verbose:
        handler.addFilter(lambda record: log_format == "json" and record.name == _LOGGER.name)
    root = logging.getLogger()
    level = root.level
    root.addHandler(handler)
    root.setLevel(logging.INFO if verbose else logging.WARNING)
    _LOGGER.setLevel(logging.INFO)
    logging.captureWarnings(True)
    hook, threading.excepthook = threading.excepthook, _log_thread_failure
    try:
        yield
    finally:
        threading.excepthook = hook
        logging.captureWarnings(False)
        root.setLevel(level)
        root.removeHandler(handler)
