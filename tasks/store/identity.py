"""`state/store.json`: which store this is, its format, and which key it was made with."""

import json
import secrets
from dataclasses import asdict, dataclass, replace

from ..atomic import replacing
from ..errors import CxrflowError
from .layout import Store
from .migrations import FORMAT_VERSION


@dataclass(frozen=True)
class Identity:
    format_version: int
    store_id: str
    key_fingerprint: str


def is_store(store: Store) -> bool:
    return store.identity_file.is_file()


def read_identity(store: Store) -> Identity:
    if not is_store(store):
        raise CxrflowError(f"{store.root} is not a store. Name one with --store, or make one with `cxrflow ingest`.")
    return Identity(**store.checked_identity())


def create_identity(store: Store, key_fingerprint: str) -> None:
    _write(store, Identity(FORMAT_VERSION, secrets.token_hex(8), key_fingerprint))


def claim_current_format(store: Store) -> None:
    """Comes before the state is migrated, so that an older cxrflow never opens a newer state."""
    identity = read_identity(store)
    if identity.format_version < FORMAT_VERSION:
        _write(store, replace(identity, format_version=FORMAT_VERSION))


def _write(store: Store, identity: Identity) -> None:
    with replacing(store.identity_file) as partial:
        partial.write_text(json.dumps(asdict(identity)))
