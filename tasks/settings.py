"""`cxrflow.toml`: every component's settings, checked before any work starts."""

import json
import textwrap
import tomllib
from pathlib import Path

from pydantic import BaseModel, ValidationError

from .atomic import replacing
from .cluster.settings import ClusterSettings
from .errors import CxrflowError
from .images.settings import CohortSettings, ImageLimits, RenderSettings
from .ingest.settings import IngestSettings
from .labels.settings import LabelSettings
from .pacs.settings import PacsSettings
from .privacy.settings import PrivacySettings
from .reports.settings import ReportSettings
from .schedule.settings import ScheduleSettings
from .section import Section
from .store.layout import Store
from .training.settings import TrainSettings

_PREAMBLE = "# Settings of this cxrflow store. Each is shown with its default; remove the # to change it.\n"


class Settings(Section):
    ingest: IngestSettings = IngestSettings()
    cohort: CohortSettings = CohortSettings()
    render: RenderSettings = RenderSettings()
    limits: ImageLimits = ImageLimits()
    reports: ReportSettings = ReportSettings()
    privacy: PrivacySettings = PrivacySettings()
    labels: LabelSettings = LabelSettings()
    train: TrainSettings = TrainSettings()
    schedule: ScheduleSettings = ScheduleSettings()
    pacs: PacsSettings = PacsSettings()
    cluster: ClusterSettings = ClusterSettings()


def load_settings(store: Store) -> Settings:
    """The store's settings, or the defaults where it has no file yet. Relative paths start at the store."""
    path = store.settings_file
    if not path.exists():
        return Settings()
    try:
        settings = Settings.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise CxrflowError(f"{path} is not valid TOML in UTF-8: {error}.") from None
    except ValidationError as error:
        problems = "; ".join(_describe(problem["loc"], problem["type"], problem["msg"]) for problem in error.errors())
        raise CxrflowError(f"{path}: {problems}.") from None
    return settings.model_copy(update={name: _anchored(section, store.root) for name, section in settings})


def write_default_settings(store: Store) -> None:
    if store.settings_file.exists():
        return
    with replacing(store.settings_file) as partial:
        partial.write_text(default_settings_text(), "utf-8")


def default_settings_text() -> str:
    return _PREAMBLE + "".join(_commented(name, section) for name, section in Settings())


def _anchored(section: BaseModel, root: Path) -> BaseModel:
    paths = {name: root / value.expanduser() for name, value in section if isinstance(value, Path)}
    return section.model_copy(update=paths)


def _describe(location: tuple[int | str, ...], kind: str, message: str) -> str:
    name = ".".join(map(str, location))
    if kind != "extra_forbidden" or len(location) > 2:
        return f"`{name}`: {message}"
    owner = type(getattr(Settings(), str(location[0]))) if len(location) == 2 else Settings
    return f"`{name}` is not a setting; the choices are {', '.join(owner.model_fields)}"


def _commented(name: str, section: BaseModel) -> str:
    lines = [f"\n[{name}]"]
    for field, default in section.model_dump(mode="json").items():
        description = " ".join((type(section).model_fields[field].description or "").split())
        lines += ["", *textwrap.wrap(description, 110, initial_indent="## ", subsequent_indent="## ")]
        lines.append(f"## {field} is not set by default." if default is None else f"# {field} = {_toml(default)}")
    return "\n".join(lines) + "\n"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        pairs = (f"{json.dumps(key)} = {_toml(item)}" for key, item in value.items() if item is not None)
        return "{" + ", ".join(pairs) + "}"
    return json.dumps(value, ensure_ascii=False)
