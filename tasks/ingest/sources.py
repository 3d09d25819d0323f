"""Finds the files of an export, in folders and zip archives, and reads them."""

import io
import os
import stat
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path, PurePath

from ..errors import Unusable
from ..images.sniff import is_dicom, is_picture
from ..reasons import Reason
from .settings import IngestSettings

_HEAD_BYTES = 4096
_DEEPEST_ARCHIVE = 3
# Office files are zip archives too.
_OFFICE_MARKS = {"[Content_Types].xml", "mimetype"}
_COMPANION_SUFFIXES = {
    ".bat", ".bmp", ".cfg", ".chm", ".css", ".db", ".dll", ".doc", ".docx", ".exe", ".gif", ".htm", ".html", ".icns",
    ".ico", ".inf", ".ini", ".jar", ".js", ".json", ".lnk", ".log", ".md", ".md5", ".pdf", ".plist", ".rtf", ".sh",
    ".sha256", ".toml", ".ttf", ".txt", ".url", ".xml", ".xsl", ".yaml", ".yml",
}  # fmt: skip
_COMPANION_NAMES = ("readme", "license", "licence", "autorun", "lockfile", "version", "_success", "~$", ".")


class Kind(StrEnum):
    DICOM = "dicom"
    PICTURE = "picture"
    DOCUMENT = "document"
    ARCHIVE = "archive"


@dataclass(frozen=True, repr=False, slots=True)
class Source:
    """A file on disk, or a member of an archive there. Its path is an identifier."""

    path: str
    members: tuple[str, ...] = ()
    version: str = ""
    """Changes when the content does."""
    touched: int = 0
    """Also changes when the owner or the permissions do, or when the content does and its time is put back."""

    @property
    def location(self) -> list[str]:
        return [self.path, *self.members]

    @property
    def full_path(self) -> PurePath:
        return PurePath(self.path, *(member.replace("\\", "/").lstrip("/") for member in self.members))

    def lies_in(self, folder: Path) -> bool:
        """`folder` has its links resolved."""
        return self.path.startswith(f"{folder}/")

    def content(self) -> Path | bytes:
        if not self.members:
            return Path(self.path)
        with _archive_errors():
            return _open_archive(self.path, self.members[:-1], self.touched).read(self.members[-1])

    def read_bytes(self) -> bytes:
        """Empty where the file cannot be read."""
        try:
            content = self.content()
            return content if isinstance(content, bytes) else content.read_bytes()
        except (Unusable, OSError):
            return b""

    def is_json(self) -> bool:
        try:
            return self.head().lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith((b"{", b"["))
        except (Unusable, OSError):
            return False

    def head(self) -> bytes:
        if not self.members:
            if not Path(self.path).is_file():
                raise Unusable(Reason.UNREADABLE)
            with Path(self.path).open("rb") as file:
                return file.read(_HEAD_BYTES)
        with (
            _archive_errors(),
            _open_archive(self.path, self.members[:-1], self.touched).open(self.members[-1]) as file,
        ):
            return file.read(_HEAD_BYTES)

    @property
    def is_companion(self) -> bool:
        """For a file of no known format: is it a viewer, an index or the like, rather than damaged input?"""
        path = self.full_path
        return path.suffix.lower() in _COMPANION_SUFFIXES or path.name.lower().startswith(_COMPANION_NAMES)


def source_at(path: str) -> Source:
    try:
        status = Path(path).stat()
    except OSError:
        return Source(path)
    return _with_status(path, status)


def _with_status(path: str, status: os.stat_result) -> Source:
    return Source(path, (), f"{status.st_size} {status.st_mtime_ns}", status.st_ctime_ns)


def walk(exports: Iterable[Path], skip: Iterable[Path]) -> Iterator[Source]:
    """Every file below the exports, once and in a fixed order. A folder that cannot be listed counts as a file."""
    seen = {str(path.resolve()) for path in skip}
    stack = [str(export.resolve()) for export in reversed(list(exports))]
    while stack:
        path = stack.pop()
        if path in seen:
            continue
        try:
            status = os.stat(path)  # noqa: PTH116  pathlib triples the time of an unchanged night.
            if not stat.S_ISDIR(status.st_mode):
                yield _with_status(path, status)
            elif (real := os.path.realpath(path)) not in seen:
                seen.add(real)
                stack += [f"{path}/{name}" for name in sorted(os.listdir(path), reverse=True)]  # noqa: PTH208
        except OSError:
            yield Source(path)


def kind_of(source: Source) -> Kind:
    try:
        head = source.head()
        if not head:
            raise Unusable(Reason.UNKNOWN_FORMAT if source.is_companion else Reason.TRUNCATED)
        # DICOM comes first: its preamble may look like anything.
        if is_dicom(head):
            return Kind.DICOM
        if is_picture(head):
            return Kind.PICTURE
        if not head.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            return Kind.DOCUMENT
        with _archive_errors():
            names = _open_archive(source.path, source.members, source.touched).NameToInfo
        return Kind.DOCUMENT if _OFFICE_MARKS & names.keys() else Kind.ARCHIVE
    except OSError:
        raise Unusable(Reason.UNREADABLE) from None


def members_of(archive: Source, settings: IngestSettings) -> Iterator[tuple[Source, bool]]:
    """Each member, and whether it is too large to expand. `zipfile` never reads past a member's stated size."""
    if len(archive.members) >= _DEEPEST_ARCHIVE:
        raise Unusable(Reason.TOO_LARGE, f"Archives are nested more than {_DEEPEST_ARCHIVE} deep. Unpack it first.")
    entries = _open_archive(archive.path, archive.members, archive.touched).NameToInfo
    largest = settings.max_archive_member_mb * 10**6
    allowed = max(largest, Path(archive.path).stat().st_size * settings.max_archive_expansion)
    if sum(entry.file_size for entry in entries.values()) > allowed:
        raise Unusable(Reason.TOO_LARGE, "The archive expands past `ingest.max_archive_expansion`.")
    for name, entry in sorted(entries.items()):
        if not entry.is_dir():
            member = Source(archive.path, (*archive.members, name), f"{entry.file_size} {entry.CRC}", archive.touched)
            yield member, entry.file_size > largest


@lru_cache(maxsize=_DEEPEST_ARCHIVE)
def _open_archive(path: str, members: tuple[str, ...], touched: int) -> zipfile.ZipFile:
    """Cached, because reading an archive's directory for each of its members would take quadratic time."""
    if not members:
        return zipfile.ZipFile(path)
    return zipfile.ZipFile(io.BytesIO(_open_archive(path, members[:-1], touched).read(members[-1])))


@contextmanager
def _archive_errors() -> Iterator[None]:
    try:
        yield
    except (NotImplementedError, RuntimeError):
        raise Unusable(Reason.UNSUPPORTED, "The archive is encrypted, or uses a rare method. Unpack it.") from None
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, OverflowError):
        raise Unusable(Reason.CORRUPT, "The zip archive is damaged, or is still being copied.") from None
