"""A note for each night and retraining. A run holds a lock that dies with it, so a killed one is known at once."""

import fcntl
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from ..errors import CxrflowError, without_identifiers
from ..store.layout import Store
from .notes import notes_folder, read_note, write_note

Kind = Literal["night", "ingest", "retraining"]
"""An `ingest` is the command; a `night` is the scheduled flow."""

_KEPT_OF_A_KIND = 60
_PATH = re.compile(r"(?<![\w:/])/[^\s,;]*[^\s,;.:]")
_OWN_FILES = ("cxrflow.toml", "labels.duckdb", "state.duckdb", "store.json")


@dataclass
class Run:
    kind: Kind
    name: str
    started: float
    finished: float | None = None
    outcome: Literal["running", "completed", "failed", "killed"] = "running"
    error: str = ""
    problems: dict[str, str] = field(default_factory=dict)
    """What went wrong without stopping the run, by the kind of its alert."""

    @property
    def last_sign(self) -> float:
        """Of life."""
        return self.finished or self.started


@contextmanager
def journalled(store: Store, kind: Kind, name: str | None = None) -> Iterator[Run]:
    run = Run(kind, name or secrets.token_hex(8), _now())
    notes_folder(store).mkdir(exist_ok=True)
    _prune(store, kind)
    with _lock_file(store, kind, run.name).open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        save_run(store, run)
        run.outcome = "killed"
        try:
            yield run
            run.outcome = "completed"
        except Exception as error:
            run.outcome, run.error = "failed", safe_text(error)
            raise
        finally:
            run.finished = _now()
            save_run(store, run)


def save_run(store: Store, run: Run) -> None:
    write_note(store, f"{run.kind}-{run.name}", asdict(run))


def read_runs(store: Store, *kinds: Kind) -> list[Run]:
    """Oldest first."""
    names = [(kind, path.stem) for kind in kinds for path in notes_folder(store).glob(f"{kind}-*.json")]
    runs = (read_run(store, kind, stem.removeprefix(f"{kind}-")) for kind, stem in names)  # type: ignore[arg-type]
    return sorted(filter(None, runs), key=lambda run: run.started)


def read_run(store: Store, kind: Kind, name: str) -> Run | None:
    # A run saves its end before it lets go of the lock, so the note is read again after the lock is found free.
    note = read_note(store, f"{kind}-{name}")
    if note.get("outcome") == "running" and not _is_held(_lock_file(store, kind, name)):
        note = read_note(store, f"{kind}-{name}")
        if note.get("outcome") == "running":
            note["outcome"] = "killed"
    return Run(**note) if note else None


def safe_text(error: Exception) -> str:
    """For the store and the webhook: no foreign error's text, and of paths only the names of the store's own files."""
    try:
        with without_identifiers():
            raise error
    except CxrflowError as safe:
        return _PATH.sub(lambda path: name if (name := Path(path[0]).name) in _OWN_FILES else "(path)", str(safe))


def _now() -> float:
    return round(time.time(), 3)


def _lock_file(store: Store, kind: Kind, name: str) -> Path:
    return notes_folder(store) / f"{kind}-{name}.lock"


def _is_held(path: Path) -> bool:
    """Needs no right to write, which a monitoring account lacks."""
    try:
        with path.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def _prune(store: Store, kind: Kind) -> None:
    for run in read_runs(store, kind)[:-_KEPT_OF_A_KIND]:
        if run.outcome != "running":
            for path in notes_folder(store).glob(f"{kind}-{run.name}.*"):
                path.unlink(missing_ok=True)
