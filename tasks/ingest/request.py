"""Hands a flow its exports. Prefect records a flow's parameters, and a path may name a patient."""

import json
import os
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..errors import CxrflowError
from ..pacs.inbox import Inbox
from ..store.identity import is_store
from ..store.layout import Store
from ..store.workspace import prepare_store


def check_exports(exports: Sequence[Path]) -> None:
    for number, export in enumerate(exports, 1):
        which = "The export" if len(exports) == 1 else f"Export {number} of {len(exports)}"
        if not os.path.exists(export):  # noqa: PTH110  Path.exists raises, with the path, below a closed folder.
            raise CxrflowError(f"{which} does not exist. Check its path, and that its share is mounted.")
        if not os.access(export, os.R_OK):
            raise CxrflowError(f"{which} cannot be read. Check its permissions.")


def check_something_to_read(store: Store, exports: Sequence[Path]) -> None:
    if not exports and not (is_store(store) and Inbox(prepare_store(store)).is_in_use):
        raise CxrflowError(
            "Name an EXPORT. Only a store that is fed by `cxrflow receive` or `cxrflow pull` needs none."
        )


@contextmanager
def filed_request(store: Store, exports: Sequence[Path]) -> Iterator[str]:
    """Write the exports' paths into the private folder, and yield the name that stands for them."""
    check_exports(exports)
    name = secrets.token_hex(8)
    path = _request_file(prepare_store(store), name)
    try:
        path.write_text(json.dumps([str(export.absolute()) for export in exports]))
        yield name
    finally:
        path.unlink(missing_ok=True)


def requested_exports(private_folder: Path, name: str) -> list[Path]:
    path = _request_file(private_folder, name)
    if not name.isalnum() or not path.is_file():
        raise CxrflowError("The private folder holds no such request. Start the ingest with `cxrflow ingest`.")
    exports = [Path(export) for export in json.loads(path.read_text())]
    check_exports(exports)
    return exports


def _request_file(private_folder: Path, name: str) -> Path:
    return private_folder / f"request-{name}.json"
