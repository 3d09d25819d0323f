"""What a store's deployments, work pools and runs are called. Several stores may share a Prefect server."""

import hashlib
import re
import unicodedata
from typing import TYPE_CHECKING

from ..tasks.store.identity import read_identity
from ..tasks.store.layout import Store

if TYPE_CHECKING:
    from prefect.client.schemas.objects import FlowRun


def served_name(store: Store) -> str:
    """A copy of a store has the same ID, and containers may mount two stores at one path."""
    root = store.root.resolve()
    plain = unicodedata.normalize("NFKD", root.name).encode("ascii", "ignore").decode().lower()
    words = re.findall(r"[a-z0-9]+", plain.replace("prefect", ""))  # Prefect keeps its name for its own pools.
    digest = hashlib.sha256(f"{read_identity(store).store_id} {root}".encode(errors="replace")).hexdigest()
    return "-".join([*words[:4], digest[:6]])


def journal_name(run: "FlowRun") -> str:
    """The UI's Retry button runs the same flow run again."""
    return f"{run.id.hex}-{run.run_count}"
