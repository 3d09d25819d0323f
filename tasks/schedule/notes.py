"""Small JSON files in `state/schedule/`, which can be read while an ingest holds the state's database."""

import json
from pathlib import Path
from typing import Any

from ..atomic import replacing
from ..store.layout import Store


def notes_folder(store: Store) -> Path:
    return store.state / "schedule"


def read_note(store: Store, name: str) -> dict[str, Any]:
    try:
        return json.loads((notes_folder(store) / f"{name}.json").read_text("utf-8"))
    except FileNotFoundError:
        return {}


def write_note(store: Store, name: str, content: dict[str, Any]) -> None:
    with replacing(notes_folder(store) / f"{name}.json") as partial:
        partial.write_text(json.dumps(content), "utf-8")
