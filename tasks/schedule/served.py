"""What `serve` was started with. Its options are noted in the store, and its paths in the private folder."""

import json
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from ..atomic import replacing
from ..errors import CxrflowError
from ..settings import load_settings
from ..store.layout import Store
from .notes import read_note, write_note
from .settings import ScheduleSettings
from .timetable import Timetable


def with_options(settings: ScheduleSettings, options: Mapping[str, Any]) -> ScheduleSettings:
    try:
        return ScheduleSettings.model_validate(settings.model_dump() | dict(options))
    except ValidationError as error:
        problem = error.errors()[0]
        option = str(problem["loc"][0]).replace("_", "-")
        raise CxrflowError(f"--{option}: {problem['msg'].removeprefix('Value error, ')}.") from None


def note_options(store: Store, options: Mapping[str, Any]) -> None:
    since = serving_since(store) or int(time.time())
    write_note(store, "served", {"options": dict(options), "since": since})


def serving_since(store: Store) -> float | None:
    return read_note(store, "served").get("since")


def schedule_settings(store: Store, instead_of_file: ScheduleSettings | None = None) -> ScheduleSettings:
    """cxrflow.toml's, changed by the options of the latest `serve`."""
    return with_options(instead_of_file or load_settings(store).schedule, read_note(store, "served").get("options", {}))


def timetable_of(settings: ScheduleSettings) -> Timetable | None:
    return Timetable(settings.cron, settings.timezone) if settings.cron else None


def remember_exports(private_folder: Path, exports: Sequence[Path]) -> None:
    with replacing(private_folder / "nightly-exports.json") as partial:
        partial.write_text(json.dumps([str(export.absolute()) for export in exports]))


def nightly_exports(private_folder: Path) -> list[Path] | None:
    path = private_folder / "nightly-exports.json"
    return [Path(export) for export in json.loads(path.read_text())] if path.exists() else None
