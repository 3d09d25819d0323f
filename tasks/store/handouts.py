"""Notes the files that show a store's exams outside it, so that `forget` can name them."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from pathlib import Path

from ..errors import CxrflowError
from ..privacy.keyfile import load_key
from ..privacy.private import PrivateRecords, private_folder
from ..progress import say
from .identity import read_identity
from .layout import Store


def refuse_inside(store: Store, path: Path) -> None:
    if path.resolve().is_relative_to(store.root.resolve()):
        raise CxrflowError("That is inside the store, where `forget` could not reach it. Write it outside the store.")


def remember_handouts(store: Store, exams_by_file: Mapping[Path, Iterable[str]]) -> None:
    """Call before writing them. A file inside the store is refused."""
    for path in exams_by_file:
        refuse_inside(store, path)
    try:
        identity = read_identity(store)
        load_key(identity.key_fingerprint)
        folder = private_folder(identity.store_id)
    except (CxrflowError, OSError):  # An analyst may have labels.duckdb alone, or no right to the rest.
        say("The store's key is not here, so `cxrflow forget` will not know of these files. Delete them after use.")
        return
    with closing(PrivateRecords(folder)) as private:
        for path, exam_ids in exams_by_file.items():
            private.remember_handout(path, exam_ids)
