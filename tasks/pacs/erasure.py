"""Deletes the inbox's files of patients who have opted out, and the record of where they came from."""

from contextlib import closing

from ..ingest.sources import source_at
from ..store.workspace import Workspace
from .headers import passage_of, read_parcels
from .inbox import Inbox
from .register import Register


def erase_from_inbox(workspace: Workspace) -> int:
    """For `forget`: files that no ingest has seen go too. Return how many were deleted."""
    inbox = Inbox(workspace.private.folder)
    if not inbox.is_in_use:
        return 0
    sources = {path.name: source_at(str(path)) for path in inbox.take()}
    with closing(Register(workspace.private.folder)) as register:
        known = {name: passage.version for name, passage in register.passages(sources).items()}
        unseen = [source for name, source in sources.items() if known.get(name) != source.version]
        passages = [passage_of(workspace, parcel) for parcel in read_parcels(workspace, unseen)]
        # None would say that they have failed the audit, and OCR would read every one.
        register.record(passage._replace(audited="not yet") for passage in passages)
        return erase_registered(workspace, inbox, register)


def erase_registered(workspace: Workspace, inbox: Inbox, register: Register) -> int:
    opted_out = workspace.private.opted_out()
    names = register.owned_by(opted_out) if opted_out else []
    present = [path for name in names if (path := inbox.taken / name).exists()]
    for path in present:
        path.unlink()
    register.erase(names)
    return len(present)
