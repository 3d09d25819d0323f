"""The pull that a scheduled night begins with."""

from dataclasses import asdict

from ..privacy.keyfile import load_key
from ..privacy.private import private_folder
from ..store.identity import is_store, read_identity
from ..store.layout import Store
from .address import Pacs, remembered


def remembered_pacs(store: Store) -> Pacs | None:
    if not is_store(store):
        return None
    identity = read_identity(store)
    load_key(identity.key_fingerprint)
    return remembered(private_folder(identity.store_id))


def has_pacs(store: Store) -> bool:
    """Whether `cxrflow pull --remember` has named one."""
    return remembered_pacs(store) is not None


def pull_recent(store: Store) -> dict[str, int] | None:
    """Fetch what the PACS has gained since it was last asked. `failed` or `unlisted` makes one incomplete."""
    from .pull import pulling

    if not (pacs := remembered_pacs(store)):
        return None
    # A pull of the whole archive takes days, and needs the nights' ingests to empty the inbox.
    with pulling(store, pacs, wait=False) as pull:
        pull.recent()
    return {name: count for name, count in asdict(pull.summary).items() if isinstance(count, int)}
