"""Example reports, with the words that gave their labels marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from duckdb import DuckDBPyConnection

from ...labels.results import ABSENT, LESION, NORMAL, OTHERS, PRESENT, UNCERTAIN, UNCLASSIFIED
from .rows import Row, rows

_STRENGTH = (None, ABSENT, UNCERTAIN, PRESENT)
_WANTED = (LESION, OTHERS, NORMAL, UNCLASSIFIED, OTHERS, LESION, NORMAL)
_SHOWN, _CANDIDATES = 4, 40
_COMFORTABLE_LENGTH, _LONGEST = 600, 1500

# Pseudonyms are hashes, so the smallest are a random sample that stays much the same from night to night.
_CANDIDATE_REPORTS = """
WITH sample AS (SELECT class, unnest(min(exam_id, ?)) AS exam_id FROM exam_labels WHERE NOT corrected GROUP BY class)
SELECT exam_id, class, text FROM sample JOIN reports USING (exam_id) ORDER BY exam_id
"""
_MENTIONS = """
SELECT exam_id, start, "end", core, if(concept = 'normal' AND status = 'present', 'absent', status) AS status
FROM findings WHERE exam_id IN (SELECT unnest(?::VARCHAR[])) ORDER BY exam_id, start
"""


@dataclass(frozen=True)
class ExampleReport:
    exam_id: str
    report_class: str
    pieces: list[tuple[str, str | None]]
    """The text in order, each piece with the status of the finding that it names, if any."""
    is_cut: bool
    cores: dict[str, str]
    """Those that are present or uncertain."""


def example_reports(database: DuckDBPyConnection) -> list[ExampleReport]:
    candidates = rows(database, _CANDIDATE_REPORTS, _CANDIDATES)
    found = rows(database, _MENTIONS, [report["exam_id"] for report in candidates])
    mentions = {exam_id: list(own) for exam_id, own in groupby(found, lambda mention: mention["exam_id"])}

    def merit(report: Row) -> tuple[bool, bool, int]:
        statuses = {mention["status"] for mention in mentions.get(report["exam_id"], ())}
        # A normal report may remark on technique, but as the example of its class that would puzzle.
        is_typical = report["class"] != NORMAL or statuses <= {ABSENT}
        return is_typical, len(report["text"]) <= _COMFORTABLE_LENGTH, len(statuses)

    chosen = []
    for report_class in _WANTED:
        if rest := [report for report in candidates if report["class"] == report_class and report not in chosen]:
            chosen.append(max(rest, key=merit))
    return [_example(report, mentions.get(report["exam_id"], [])) for report in chosen[:_SHOWN]]


def _example(report: Row, mentions: list[Row]) -> ExampleReport:
    by_strength = sorted(mentions, key=lambda mention: _STRENGTH.index(mention["status"]))
    return ExampleReport(
        report["exam_id"],
        report["class"],
        marked(report["text"][:_LONGEST], [(m["start"], m["end"], m["status"]) for m in mentions]),
        len(report["text"]) > _LONGEST,
        {m["core"]: m["status"] for m in by_strength if m["core"] and m["status"] != ABSENT},
    )


def marked(text: str, spans: Sequence[tuple[int, int, str]]) -> list[tuple[str, str | None]]:
    """Cut the text at the spans' ends. Where they overlap, the strongest status wins."""
    cuts = sorted({0, len(text), *(min(place, len(text)) for start, end, _ in spans for place in (start, end))})

    def status_of(piece: tuple[int, int]) -> str | None:
        return max((s for start, end, s in spans if start <= piece[0] < end), key=_STRENGTH.index, default=None)

    return [
        ("".join(text[start:end] for start, end in pieces), status)
        for status, pieces in groupby(pairwise(cuts), status_of)
    ]
