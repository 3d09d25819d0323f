"""What `receive` and `pull` need of a store. It needs no lock, so they go on during an ingest."""

import logging
import warnings
from dataclasses import dataclass
from pathlib import Path

from ..privacy.key import Key
from ..privacy.keyfile import load_key
from ..settings import Settings, load_settings
from ..store.identity import read_identity
from ..store.layout import Store
from ..store.workspace import prepare_store
from .inbox import Inbox, Letterbox


@dataclass(frozen=True, repr=False)
class Desk:
    store: Store
    private_folder: Path
    settings: Settings
    key: Key
    letterbox: Letterbox

    def hash(self, *values: object) -> str:
        """How the register names what has been pulled."""
        return self.key.pseudonym("pull", *map(str, values))


def open_desk(store: Store) -> Desk:
    # These libraries log queries, answers and URLs, and warn of odd values, all of which hold names and numbers.
    for name in ("pynetdicom", "pydicom", "httpx", "httpcore"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
        warnings.filterwarnings("ignore", module=name)
    folder, settings = prepare_store(store), load_settings(store)
    key = load_key(read_identity(store).key_fingerprint)
    return Desk(store, folder, settings, key, Letterbox(Inbox(folder), key, settings.limits, settings.pacs.min_free_mb))
