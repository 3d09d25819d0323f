"""Draws the exams to review."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import duckdb

from ..errors import CxrflowError
from ..labels.results import LESION, NORMAL, OTHERS, UNCLASSIFIED
from ..store.layout import has_table
from .stamps import SECOND_READ
from .vocabulary import Vocabulary

_STRATA = {
    None: "''",
    "class": "class",
    "group": """CASE WHEN class = 'others' THEN (
        SELECT arg_min(name, (exams, name)) FROM group_sizes WHERE list_contains(pool.groups, name)
    ) ELSE class END""",
}
_DRAW = """
WITH group_sizes AS (SELECT name, count(*) AS exams FROM (SELECT unnest(groups) AS name FROM exam_labels) GROUP BY 1),
pool AS (
    SELECT exam_id, class, groups, {sample} AS sample, {order} AS place
    FROM exam_labels JOIN exams USING (exam_id) {joined}
    WHERE ({condition}) AND (
        len($names::VARCHAR[]) = 0 OR list_has_any(list_append(groups, class), $names) OR exam_id IN (
            SELECT exam_id FROM fine_labels JOIN label_catalogue USING (label_id) WHERE list_contains($names, label)
        )
    )
),
drawn AS (
    FROM (SELECT *, {stratum} AS stratum FROM pool)
    ORDER BY row_number() OVER (PARTITION BY stratum ORDER BY place), place LIMIT $size
)
SELECT exam_id, sample FROM drawn ORDER BY place
"""


@dataclass(frozen=True)
class Sample:
    source: Literal["test", "random", "second-read", "amended"] = "test"
    size: int = 100
    seed: int = 0
    stratify: Literal["class", "group"] | None = None
    labels: Sequence[str] = ()
    """Only exams with any of these classes, groups or fine-grained labels."""


def draw(database: duckdb.DuckDBPyConnection, vocabulary: Vocabulary, sample: Sample) -> dict[str, str]:
    """Each drawn exam, with how it was chosen. Exams that are checked already are passed over."""
    has_reviews = has_table(database, "reviews")
    kind = "label" if sample.labels else "stratified" if sample.stratify else "random"
    parts = {"sample": f"'{kind}'", "order": f"md5('{sample.seed:d} ' || exam_id)", "joined": ""}
    # A fair sample must be able to draw an exam that only a second read has checked, or it would lack the hard ones.
    unchecked = f"exam_id NOT IN (SELECT exam_id FROM reviews WHERE status = 'standing' AND sample <> '{SECOND_READ}')"
    parts["condition"] = unchecked if has_reviews else "true"
    if sample.source == "test":
        parts["condition"] += " AND has_film AND split = 'test'"
    elif sample.source == SECOND_READ:
        ranks = "JOIN (SELECT exam_id, min(rank) AS rank FROM second_read GROUP BY exam_id) USING (exam_id)"
        parts |= {"sample": f"'{SECOND_READ}'", "order": "rank", "joined": ranks, "condition": "NOT checked"}
    elif sample.source == "amended":
        lapsed = "JOIN (SELECT exam_id, sample AS earlier FROM reviews WHERE status = 'report_amended') USING (exam_id)"
        parts |= {"sample": "earlier", "joined": lapsed}
    drawn = {}
    if has_reviews or not parts["joined"]:
        query = _DRAW.format(stratum=_STRATA[sample.stratify], **parts)
        names = [_known_name(database, vocabulary, name) for name in sample.labels]
        drawn = dict(database.execute(query, {"names": names, "size": sample.size}).fetchall())
    if not drawn:
        hint = {SECOND_READ: " `cxrflow predict` finds the candidates.", "test": " Try --sample random."}
        raise CxrflowError(f"No unchecked exam fits the sample `{sample.source}`.{hint.get(sample.source, '')}")
    return drawn


def _known_name(database: duckdb.DuckDBPyConnection, vocabulary: Vocabulary, name: str) -> str:
    if label := vocabulary.find(name):
        return label
    groups = [group for (group,) in database.sql("SELECT DISTINCT unnest(groups) FROM exam_labels").fetchall()]
    if (plain := name.casefold().replace(" ", "_")) in (LESION, NORMAL, OTHERS, UNCLASSIFIED, *groups):
        return plain
    raise CxrflowError(
        f"`{name}` is no class, no group of this store's exams and no label{vocabulary.suggestion(name)}. "
        "`cxrflow catalogue` lists the labels."
    )
