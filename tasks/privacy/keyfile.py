"""Where the secret key lives, and what to do without it."""

import hashlib
import os
import secrets
from pathlib import Path

from platformdirs import user_config_path

from ..errors import CxrflowError
from ..progress import say
from .key import Key

_SHORTEST_KEY_BYTES = 16
_WITHOUT_THE_KEY = (
    "Set CXRFLOW_KEY_FILE to the store's key, or restore it from its backup. Without it you can still use `sql`, "
    "`report`, `status`, `train`, `evaluate`, `predict`, `review` and `relabel`. You cannot add to this store, or "
    "trace or forget its patients: for that, ingest the export into a new store."
)


def key_path() -> Path:
    return Path(os.environ.get("CXRFLOW_KEY_FILE") or user_config_path("cxrflow") / "key").expanduser().absolute()


def load_key(fingerprint: str) -> Key:
    """The key of an existing store."""
    path = key_path()
    if not path.exists():
        raise CxrflowError(f"This store's key is not at {path}. {_WITHOUT_THE_KEY}")
    key = _read(path)
    if key.fingerprint != fingerprint:
        raise CxrflowError(f"The key at {path} is not the one that this store was made with. {_WITHOUT_THE_KEY}")
    return key


def load_or_create_key(store_root: Path) -> Key:
    """The key for a new store."""
    path = key_path()
    if path.resolve().is_relative_to(store_root.resolve()):
        raise CxrflowError("The key must lie outside the store, which gets handed on. Change CXRFLOW_KEY_FILE.")
    if not path.exists():
        _create(path)
    say(f"The secret key is {path}. Back it up, apart from the store: without it the store cannot grow.")
    return _read(path)


def _create(path: Path) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
            file.write(secrets.token_hex(32) + "\n")
            file.flush()
            os.fsync(file.fileno())
        # Unlike a rename, a link never replaces a key that another run has just made.
        path.hardlink_to(draft)
    except FileExistsError:
        pass
    finally:
        draft.unlink(missing_ok=True)


def _read(path: Path) -> Key:
    try:
        content = path.read_bytes().strip()
    except OSError as error:
        raise CxrflowError(f"The key at {path} cannot be read: {error.strerror}. {_WITHOUT_THE_KEY}") from None
    if len(content) < _SHORTEST_KEY_BYTES:
        raise CxrflowError(f"The key at {path} has fewer than {_SHORTEST_KEY_BYTES} bytes. {_WITHOUT_THE_KEY}")
    return Key(hashlib.blake2b(content, digest_size=32).digest())
