"""A store opened for writing by the holder of its key."""

import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from ..errors import CxrflowError
from ..privacy.key import Key
from ..privacy.keyfile import load_key, load_or_create_key
from ..privacy.private import PrivateRecords, private_folder
from ..privacy.pseudonyms import Pseudonyms
from ..settings import Settings, load_settings, write_default_settings
from .identity import claim_current_format, create_identity, is_store, read_identity
from .layout import Store
from .lock import writing
from .state import State


class Workspace:
    def __init__(self, store: Store, settings: Settings, key: Key, state: State, private: PrivateRecords) -> None:
        self.store = store
        self.settings = settings
        self.key = key
        self.state = state
        self.private = private

    @cached_property
    def pseudonyms(self) -> Pseudonyms:
        return Pseudonyms(self.key, self.settings.ingest.issuers)


def prepare_store(store: Store) -> Path:
    """Create the store if it is new, check its settings and key, and return its private folder."""
    load_settings(store)
    if not is_store(store):
        _create(store)
    identity = read_identity(store)
    load_key(identity.key_fingerprint)
    return private_folder(identity.store_id)


def _create(store: Store) -> None:
    key = load_or_create_key(store.root)
    with writing(store):
        if is_store(store):
            return
        if store.database.exists() or any(store.shards.glob("*.parquet")):
            raise CxrflowError(f"{store.root} has lost its state/ folder. Restore it, or name a new store.")
        write_default_settings(store)
        State(store.state_database).close()
        create_identity(store, key.fingerprint)


@contextmanager
def open_state(store: Store) -> Iterator[State]:
    """For work that needs no key."""
    read_identity(store)
    with writing(store):
        if not store.state_database.exists():
            raise CxrflowError(f"{store.state_database} is missing. Restore it from a backup, or name a new store.")
        claim_current_format(store)
        with closing(State(store.state_database)) as state:
            yield state


@contextmanager
def open_workspace(store: Store) -> Iterator[Workspace]:
    identity = read_identity(store)
    key = load_key(identity.key_fingerprint)
    with open_state(store) as state, closing(PrivateRecords(private_folder(identity.store_id))) as private:
        yield Workspace(store, load_settings(store), key, state, private)


@contextmanager
def open_scratch_workspace(store: Store) -> Iterator[Workspace]:
    """A throwaway copy of the store's state, or an empty one: no store or key is made or changed."""
    settings = load_settings(store)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Store(Path(folder))
        key, private_records = Key(secrets.token_bytes(32)), scratch.root
        if is_store(store):
            identity = read_identity(store)
            key, private_records = load_key(identity.key_fingerprint), private_folder(identity.store_id)
            with writing(store):
                shutil.copytree(store.state, scratch.state)
            scratch.shards.symlink_to(store.shards.absolute())
        with (
            closing(State(scratch.state_database)) as state,
            closing(PrivateRecords(private_records, scratch=True)) as private,
        ):
            yield Workspace(scratch, settings, key, state, private)
