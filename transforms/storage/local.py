"""Files on disk."""

import heapq
import io
import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from stat import S_ISREG

from transforms.storage.paths import canonical
from transforms.storage.store import Entry, Opened

_TEMPORARY = re.compile(r"(?:^|/)\.(\w*)-[0-9a-f]{16}\.tmp$").search
_WHOLE_SECONDS = re.compile(r"0{9}:\d+$").search
_LEAST_WRITE_BYTES = 1 << 16
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0)
_FINE_TICK_SECONDS, _COARSE_TICK_SECONDS = 0.02, 2.0


def _stamp(status: os.stat_result) -> str:
    """Is what git trusts. A program can set the time of the last write, but not that of change."""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_ctime_ns}:{status.st_ino}"


def let_clock_tick(stamps: Iterable[str]) -> None:
    """Waits between listing files and reading them, so that any later edit changes a stamp.

    Without this, a second edit in the same tick of the disk's clock would keep the listed times.
    """
    is_coarse = any(map(_WHOLE_SECONDS, stamps))
    time.sleep(_COARSE_TICK_SECONDS if is_coarse else _FINE_TICK_SECONDS)


def is_temporary(path: str, tag: str) -> bool:
    """Tells whether a write with this tag left the file behind."""
    return bool(tag and (match := _TEMPORARY(path)) and match[1] == tag)


def _is_about_a_write(error: OSError) -> bool:
    return error.filename is None or bool(_TEMPORARY(str(error.filename)))


def _new_name() -> str:
    return os.urandom(8).hex()


class Disk:
    def __init__(self) -> None:
        # A name that a folder has just held is quicker to make again, by a sixth of a small write.
        self._usual_name = _new_name()

    def stat(self, path: str) -> Entry:
        try:
            status = os.stat(path)
        except NotADirectoryError:
            raise FileNotFoundError(path) from None
        if not S_ISREG(status.st_mode):
            raise FileNotFoundError(path)
        return Entry(path, status.st_size, _stamp(status))

    @contextmanager
    def open(self, path: str) -> Iterator[Opened]:
        # A size of buffer spares the question whether the file is a terminal.
        with open(path, "rb", buffering=io.DEFAULT_BUFFER_SIZE) as file:
            yield Opened(file)

    def write(self, path: str, blocks: Iterable[bytes], tag: str) -> str:
        temporary = None
        try:
            temporary, descriptor = self._create(os.path.dirname(path) or ".", tag)
            with open(descriptor, "wb", buffering=_LEAST_WRITE_BYTES) as file:
                file.writelines(blocks)
            os.replace(temporary, path)
        except BaseException as error:
            if temporary:
                with suppress(OSError):
                    os.remove(temporary)
            if isinstance(error, OSError) and error.errno and _is_about_a_write(error):
                raise OSError(error.errno, error.strerror, path) from None
            raise
        return _stamp(os.stat(path))

    def _create(self, folder: str, tag: str) -> tuple[str, int]:
        """Opens a temporary file that no other write has."""
        temporary = f"{folder}/.{tag}-{self._usual_name}.tmp"
        try:
            return temporary, os.open(temporary, _CREATE, 0o666)
        except FileExistsError:
            pass
        except (FileNotFoundError, NotADirectoryError):
            os.makedirs(folder, exist_ok=True)
        temporary = f"{folder}/.{tag}-{_new_name()}.tmp"
        return temporary, os.open(temporary, _CREATE, 0o666)

    def delete(self, path: str) -> None:
        os.remove(path)


def entry_at(path: str) -> Entry:
    """Describes what a path leads to, when that is no folder."""
    try:
        return Disk().stat(path)._replace(place=canonical(path))
    except OSError:
        return Entry(path, 0, "", "other", os.path.abspath(path))


def walk(folder: str, *, follow_links: bool) -> Iterator[Entry]:
    """Fails on a folder that it may not read, where `os.walk` would leave its files out."""
    root = canonical(folder).rstrip("/") + "/"
    walked: set[str] = set()
    # Links wait until no plain folder is left, so that a folder goes by its own name if it can.
    folders, linked = [(folder.rstrip("/") + "/", root)], list[tuple[str, str]]()
    while folders or linked:
        path, place = folders.pop() if folders else heapq.heappop(linked)
        if place in walked or (walked and root.startswith(place)):
            yield Entry(path.rstrip("/"), 0, "", "link", os.path.abspath(path))
            continue
        walked.add(place)
        with os.scandir(path) as entries:
            for entry in entries:
                name = entry.name
                if entry.is_file(follow_symlinks=False):
                    try:
                        status = entry.stat()
                    except FileNotFoundError:  # It was renamed under the listing.
                        continue
                    yield Entry(path + name, status.st_size, _stamp(status), "file", place + name)
                elif entry.is_dir(follow_symlinks=False):
                    is_the_systems = name[0] == "." or name == "lost+found"
                    if not is_the_systems or os.access(entry, os.R_OK | os.X_OK):
                        folders.append((f"{path}{name}/", f"{place}{name}/"))
                elif not follow_links:
                    yield Entry(path + name, 0, "", "link", place + name)
                elif not os.path.isdir(entry):
                    yield entry_at(path + name)
                elif name[0] != ".":
                    target = canonical(path + name).rstrip("/") + "/"
                    heapq.heappush(linked, (f"{path}{name}/", target))
