"""Writes the report: one HTML page that needs no other file, runs no script and may load nothing."""

import datetime as dt
import os
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...errors import CxrflowError
from ...prediction import NOTICE
from ...prediction.phrases import phrase
from ...progress import say
from ...store.handouts import remember_handouts
from ...store.layout import Store
from ..access import OUTDATED, is_outdated, writing_output
from .counts import counts
from .funnel import Stage, funnel
from .reports import example_reports

if TYPE_CHECKING:
    from ...prediction.models import Scorer
    from .champions import Champion


@dataclass(frozen=True)
class WrittenReport:
    report: Path
    funnel: list[Stage]
    models: list[str]
    exams_shown: list[str]


def write_report(store: Store, path: Path, *, title: str, examples: bool = True) -> WrittenReport:
    """Without `examples` the page has counts alone, and shows no patient's report or film."""
    with store.read() as database:
        if is_outdated(database):
            raise CxrflowError(OUTDATED)
        database.execute("SET enable_progress_bar = false")
        sections, stages = counts(database), funnel(database)
        models, scorer, trouble = _models(store)
        reports, films = example_reports(database) if examples else [], []
        if examples and sections["totals"]["films"]:
            from .films import example_films

            films = example_films(store, database, scorer)
    page = _render(
        sections,
        title=title,
        funnel=stages,
        reports=reports,
        films=films,
        models=models,
        drawn_by=next((model for model in models if scorer and model.registered_name == scorer.name), None),
        threshold=scorer and scorer.threshold,
        models_trouble=trouble,
    )
    shown = sorted({example.exam_id for example in (*reports, *films)})
    if shown:
        remember_handouts(store, {path: shown})
    with writing_output(store, path) as partial:
        partial.write_text(page, "utf-8")
    return WrittenReport(path, stages, [model.registered_name for model in models], shown)


def _models(store: Store) -> "tuple[list[Champion], Scorer | None, bool]":
    """The last is whether they could not be read. The rest of the page is still worth having then."""
    if not store.mlflow_database.exists() and not os.environ.get("MLFLOW_TRACKING_URI"):
        return [], None, False
    from .champions import champions

    try:
        return *champions(store), False
    except (CxrflowError, OSError) as error:
        say(f"The report leaves the models out. {error}")
        return [], None, True


def _render(sections: dict[str, Any], **more: Any) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=StrictUndefined,
    )
    templates.filters |= {"number": "{:,.0f}".format, "percent": percent, "phrase": phrase}
    return templates.get_template("page.html").render(
        sections | more, notice=NOTICE, today=dt.datetime.now(dt.UTC), version=version("cxrflow")
    )


def percent(part: float | None, whole: float | None = 1) -> str:
    """Never rounds a few to none, nor nearly all to all."""
    if part is None or not whole:
        return "–"
    share = 100 * part / whole
    if 0 < share < 0.1:
        return "<0.1%"
    if 99.9 < share < 100:
        return ">99.9%"
    return f"{share:.1f}%" if 0 < share < 9.95 or 99 < share < 100 else f"{share:.0f}%"
