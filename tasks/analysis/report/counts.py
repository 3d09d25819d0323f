"""The page's counts: the store's size, its labels, and its quality by night and by device."""

from typing import Any

from duckdb import DuckDBPyConnection

from ...reasons import Reason
from .rows import rows

_FINDINGS, _NIGHTS, _DEVICES, _FAULTS = 10, 60, 8, 4

_TOTALS = """
SELECT count(DISTINCT patient_id) AS patients, (SELECT count(*) FROM images) AS films,
       (SELECT count(*) FROM exam_labels) AS reports, count(*) FILTER (NOT has_film) AS reports_without_film,
       (SELECT count(*) FROM exam_labels WHERE checked) AS checked,
       (SELECT count(*) FROM exam_labels WHERE corrected) AS corrected
FROM exams
"""
_BY_DEVICE = """
WITH devices AS (
    SELECT device_id, max(nullif(concat_ws(' ', manufacturer, device), '')) AS name, count(*) AS films,
           count(*) FILTER (image_id IN (SELECT image_id FROM masks)) AS masked,
           count(*) FILTER (view IS NULL) AS no_view, count(*) FILTER (spacing_x_mm IS NULL) AS no_spacing,
           count(class) AS reported, count(*) FILTER (class = 'lesion') AS lesion
    FROM images LEFT JOIN exam_labels USING (exam_id) GROUP BY device_id
)
SELECT count(*) AS devices, min(device_id) AS device_id, min(name) AS name,
       sum(COLUMNS(* EXCLUDE (device_id, name, place)))::BIGINT
FROM (SELECT *, least(row_number() OVER (ORDER BY films DESC, device_id), ? + 1) AS place FROM devices)
GROUP BY place ORDER BY place
"""


def counts(database: DuckDBPyConnection) -> dict[str, Any]:
    prevalence = rows(database, "FROM prevalence WHERE kind IN ('class', 'core') ORDER BY exams DESC, label")
    found = [row for row in prevalence if row["kind"] == "core" and row["exams"] and row["label"] != "normal_anatomy"]
    faults = database.execute(
        "SELECT reason, count(*) FROM excluded WHERE outcome = 'quarantined' GROUP BY 1 ORDER BY 2 DESC, 1"
    ).fetchall()
    return {
        "totals": rows(database, _TOTALS)[0],
        "classes": {row["label"]: row["exams"] for row in prevalence if row["kind"] == "class"},
        "findings": found[:_FINDINGS],
        "nights": rows(database, "FROM nightly_counts ORDER BY ingest_id DESC LIMIT ?", _NIGHTS),
        "devices": rows(database, _BY_DEVICE, _DEVICES),
        "faults": [(Reason(reason).meaning, count) for reason, count in faults[:_FAULTS]],
        "other_faults": sum(count for _, count in faults[_FAULTS:]),
    }
