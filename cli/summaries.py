"""The closing summaries of `ingest`, `run` and `demo`."""

import os
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from click import echo

from ..tasks.reasons import Outcome, Reason
from .forget import print_erasure
from .options import counted

if TYPE_CHECKING:
    from ..flows.run import RunResult
    from ..tasks.ingest.summary import IngestSummary
    from ..tasks.pacs.clearing import InboxSummary

_MOST_LINES = 10


def print_ingest(summary: "IngestSummary") -> None:
    echo("\nDry run: nothing was changed. A real run would give this." if summary.dry_run else "\nIngest")
    for unit in ("files", "rows"):
        outcomes = {outcome.replace("_", " "): summary.counts[f"{unit}_{outcome}"] for outcome in Outcome}
        _line(unit.title(), f"{summary.counts[unit]:,}" + (f": {_tally(outcomes)}" if summary.counts[unit] else ""))
    masked = f" ({summary.masked_films:,} with text masked)" if summary.new_films else ""
    _line("New", f"{counted(summary.new_films, 'film')}{masked}, {counted(summary.new_reports, 'report')}")
    if summary.dry_run:
        for document in summary.documents[:_MOST_LINES]:
            columns = ", ".join(f'"{header}" as {field}' for field, header in document["columns"].items())
            _line("Found", f"{document['files']:,} {document['format']}" + (f": {columns}" if columns else ""))
    for reason, count in summary.left_out.items():
        _line("Left out", f"{count:,} {reason}: {Reason(reason).meaning}")
    for problem, count in list(summary.problems.items())[:_MOST_LINES]:
        _line("Problem", f"In {counted(count, 'file')}: {problem}")
    if summary.stale_films:
        unreachable = f"{summary.still_stale_films:,} of them could not be reached to render again"
        _line("Stale", f"{summary.stale_films:,} films were rendered under other settings; {unreachable}")
    if summary.stale_labels:
        _line("Stale", f"{summary.stale_labels:,} reports were labelled under other rules. Run `cxrflow relabel`.")
    if summary.inbox:
        _print_inbox(summary.inbox, stale=bool(summary.still_stale_films))
    if not summary.counts["files"]:
        where = "The export holds no files. Check that its share is mounted."
        _line("Warning", "No new file has come from the PACS or an export." if summary.inbox else where)
    _print_store(summary.store)
    if summary.erased.exams:
        print_erasure(summary.erased)


def _print_inbox(inbox: "InboxSummary", *, stale: bool) -> None:
    fates = {
        "audited and deleted": inbox.deleted,
        "deleted as opted out": inbox.opted_out,
        "left out and kept for now": inbox.kept,
        "left out and now deleted": inbox.expired,
        "kept as their audit failed": inbox.failed_audit,
    }
    _line("Inbox", _tally(fates) or "empty")
    for leak in inbox.leaks[:_MOST_LINES]:
        _line("Audit", f"{leak.count:,} of kind '{leak.kind}' in {leak.place} {' '.join(leak.examples[:1])}")
    if stale:
        _line("Stale", "`cxrflow pull --missing` fetches those that came from the PACS.")


def _print_store(store: Mapping) -> None:
    held = counted(store["films"], "film"), counted(store["reports"], "report"), counted(store["boxes"], "box")
    _line("Store", ", ".join(held))
    if store["classes"]:
        _line("Classes", _tally(store["classes"]))
    lone_films, lone_reports = store["films_without_report"], store["reports_without_film"]
    if lone_films or lone_reports:
        films, reports = counted(lone_films, "film"), counted(lone_reports, "report")
        _line("Unpaired", f"{films} without a report, {reports} without a film")
    if 0 < store["films"] == lone_films and lone_reports:
        _line("Warning", "No report meets a film. Check that both spell accession numbers alike, leading zeros too.")


def print_models(result: "RunResult", *, demo: bool) -> None:
    echo("\nModels")
    for trained in result.models:
        shown = {name: value for name, value in trained.metrics.items() if name in ("test_auc", "test_box_sensitivity")}
        metrics = "".join(f", {name} {value:.2f}" for name, value in shown.items())
        _line(trained.model, f"models:/{trained.registered_name}/{trained.version}, preset {trained.preset}{metrics}")
    for model, why in result.untrained.items():
        _line(model, f"Not trained. {why}")
    if demo:
        _line("Note", "These started from random weights and saw phantom films for seconds: the scores mean nothing.")


def print_next_steps(store: Path, *, trained: bool) -> None:
    option = f"--store {shlex.quote(str(store))}"
    runner = "uv run " if "UV_RUN_RECURSION_DEPTH" in os.environ else ""
    echo("\nNext")
    echo(f'  {runner}cxrflow sql {option} "SELECT class, count(*) FROM exam_labels GROUP BY class"')
    echo(f"  {runner}cxrflow trace {option} --left-out")
    echo(f"  {runner}cxrflow train conaf {option}")
    if trained and (store / "mlflow.db").exists():
        backend = shlex.quote(f"sqlite:///{store.absolute()}/mlflow.db")
        echo(f"  DO_NOT_TRACK=true {runner}mlflow ui --backend-store-uri {backend}")


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items() if count)


def _line(heading: str, text: str) -> None:
    echo(f"  {heading:<12} {text}")
