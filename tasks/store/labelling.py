"""Labels the stored reports."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from ..cluster.current import current_cluster
from ..cluster.labelling import label_on
from ..ingest.pool import batched
from ..labels.settings import LabelSettings
from ..progress import progress
from .state import State

if TYPE_CHECKING:
    from ..labels.labeler import Labeler

_REPORTS_PER_BATCH = 10_000


def label_new_reports(state: State, settings: LabelSettings) -> int:
    """Label the reports that have no labels. Return how many."""
    has_work = state.value(
        "SELECT EXISTS (FROM reports WHERE text NOT NULL AND class IS NULL) OR NOT EXISTS (FROM label_catalogue)"
    )
    if not has_work:
        return 0
    # Loading the labeler takes seconds, which a night without reports is spared.
    from ..labels.labeler import Labeler

    return label_reports(state, Labeler(settings), "class IS NULL")


def label_reports(state: State, labeler: "Labeler", condition: str = "true") -> int:
    """Label the reports that meet a SQL condition, replacing their labels. Return how many."""
    state.db.execute(
        "CREATE OR REPLACE TEMP TABLE to_label AS "
        f"SELECT exam_id, basis, status, text, row_number() OVER () AS place FROM reports "
        f"WHERE text NOT NULL AND ({condition})"
    )
    total = state.value("SELECT count(*) FROM to_label")
    catalogue = [{"label_id": entry.label_id, "label": entry.label, "core": entry.core} for entry in labeler.catalogue]
    with state.transaction():
        state.db.execute("DELETE FROM label_catalogue")
        state.insert("label_catalogue", catalogue)
    in_hand: dict[str, dict[str, Any]] = {}

    def texts() -> Iterator[tuple[str, str]]:
        for start in range(0, total, _REPORTS_PER_BATCH):
            for report in state.records(
                "FROM to_label WHERE place BETWEEN ? AND ?", start + 1, start + _REPORTS_PER_BATCH
            ):
                in_hand[report["exam_id"]] = report
                yield report["exam_id"], report["text"]

    results = label_on(cluster, labeler, texts()) if (cluster := current_cluster()) else labeler.label_many(texts())
    for batch in batched(progress("Labelling", results, total=total, unit="reports"), _REPORTS_PER_BATCH):
        _save(state, labeler.version, [(in_hand.pop(exam_id), result) for exam_id, result in batch])
    state.db.execute("DROP TABLE to_label")
    return total


def _save(state: State, rules_version: str, batch: Sequence[tuple[dict[str, Any], Any]]) -> None:
    reports = [
        report
        | {
            "class": str(result.report_class),
            "groups": list(result.groups),
            "labels": [fine.label for fine in result.labels if not fine.uncertain],
            "uncertain_labels": [fine.label for fine in result.labels if fine.uncertain],
            "rules_version": rules_version,
        }
        for report, result in batch
    ]
    findings = [finding for _, result in batch for finding in result.findings]
    fields = [name for name in state.column_names("findings") if name != "exam_id"]
    columns = {name: [getattr(finding, name) for finding in findings] for name in fields}
    columns["exam_id"] = [report["exam_id"] for report, result in batch for _ in result.findings]
    with state.transaction():
        state.delete("findings", "exam_id", [report["exam_id"] for report in reports])
        state.replace("reports", "exam_id", reports)
        state.insert_columns("findings", columns)
