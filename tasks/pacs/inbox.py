"""Where files from a PACS wait, in the private folder.

They arrive in `new/` by rename. Whoever holds the store's lock moves them to `taken/`, and alone reads or deletes them
there. So a file never changes under an ingest, and one that arrives meanwhile waits for the next.
"""

import errno
import os
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path

from ..atomic import PARTIAL_SUFFIX, replacing
from ..errors import Unusable
from ..images.settings import ImageLimits
from ..privacy.key import Key

_SUFFIX = ".dcm"
_ABANDONED_AFTER_SECONDS = 600
# `replacing` names its draft by the process, so two threads must not write one name at once.
_WRITE_LOCKS = [threading.Lock() for _ in range(64)]


class Inbox:
    def __init__(self, private_folder: Path) -> None:
        self.folder = private_folder.resolve() / "inbox"
        self.new, self.taken = self.folder / "new", self.folder / "taken"

    @property
    def is_in_use(self) -> bool:
        return self.new.is_dir()

    def create(self) -> None:
        for folder in (self.folder, self.taken, self.new):
            folder.mkdir(mode=0o700, exist_ok=True)

    def files(self) -> list[Path]:
        return _files_in(self.taken) + _files_in(self.new)

    def take(self) -> list[Path]:
        """Needs the store's lock. Return every file that is now in `taken/`."""
        if not self.is_in_use:
            return []
        self.create()
        for path in _files_in(self.new):
            path.replace(self.taken / path.name)
        for draft in self.new.glob(f".*{PARTIAL_SUFFIX}"):
            with suppress(FileNotFoundError):
                if time.time() - draft.stat().st_mtime > _ABANDONED_AFTER_SECONDS:
                    draft.unlink()
        return self.taken_files()

    def taken_files(self) -> list[Path]:
        return _files_in(self.taken)


class Letterbox:
    """Puts files into an inbox, from any thread."""

    def __init__(self, inbox: Inbox, key: Key, limits: ImageLimits, min_free_mb: int) -> None:
        inbox.create()
        self._inbox, self._key, self._limits, self._min_free = inbox, key, limits, min_free_mb * 10**6
        self._tally_lock = threading.Lock()
        self.largest = limits.max_file_bytes
        self.files = self.bytes = 0
        self.is_full = False
        """Whether the last file was refused for want of room."""

    def put(self, content: bytes) -> None:
        """When this returns, the file survives a power cut. Raises OSError."""
        name = self._name_of(content)
        try:
            if shutil.disk_usage(self._inbox.new).free - len(content) < self._min_free:
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            with _WRITE_LOCKS[hash(name) % len(_WRITE_LOCKS)], replacing(self._inbox.new / name) as draft:
                draft.touch(mode=0o600)
                draft.write_bytes(content)
        except OSError as error:
            self.is_full = error.errno in (errno.ENOSPC, errno.EDQUOT)
            raise
        with self._tally_lock:
            self.files, self.bytes, self.is_full = self.files + 1, self.bytes + len(content), False

    def last_change(self) -> int:
        """Differs once any process has put a file in."""
        return self._inbox.new.stat().st_mtime_ns

    def _name_of(self, content: bytes) -> str:
        """A keyed hash. An instance that comes again has the path that it had, so ingest takes it as a correction.

        The study is part of the name, so that a device which repeats a UID cannot overwrite another patient's film.
        """
        from ..images import dicom, values  # An ingest with no inbox is spared the decoders.

        with suppress(Unusable):
            file = dicom.open_dicom(content, self._limits)
            if instance := file.sop_instance_uid:
                return self._key.pseudonym("inbox", values.text(file.dataset, "StudyInstanceUID"), instance) + _SUFFIX
        return self._key.of_bytes("inbox", content) + _SUFFIX


def _files_in(folder: Path) -> list[Path]:
    return sorted(folder.glob(f"*{_SUFFIX}"))
