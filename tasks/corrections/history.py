"""Lists the imported reviews, withdraws them, and sets the labeler against them."""

from collections.abc import Sequence
from typing import Any

from ..errors import CxrflowError, without_identifiers
from ..store.layout import Store, has_table
from ..store.republish import owe_publication, publish_if_owed
from ..store.workspace import open_state

_CHOSEN = """
(len($1::INTEGER[]) = 0 OR list_contains($1, import_id)) AND (len($2::VARCHAR[]) = 0 OR list_contains($2, exam_id))
"""
_IN_FORCE = """
SELECT import_id, status AS name, count(*) FROM reviews GROUP BY ALL
UNION ALL
SELECT import_id, 'corrected', count(DISTINCT exam_id) FROM corrections GROUP BY ALL
"""


def list_imports(store: Store) -> list[dict[str, Any]]:
    """Each import's exams; of them, those whose review stands, corrects something, or has lapsed."""
    with store.read() as database:
        if not has_table(database, "review_imports"):
            return []
        imports = database.sql("FROM review_imports").to_arrow_table().to_pylist()
        counts = {(import_id, name): count for import_id, name, count in database.sql(_IN_FORCE).fetchall()}
    names = ("standing", "corrected", "report_amended", "report_withdrawn")
    return [one | {name: counts.get((one["import_id"], name), 0) for name in names} for one in imports]


def withdraw(store: Store, import_ids: Sequence[int] = (), exam_ids: Sequence[str] = ()) -> int:
    """Delete the reviews of these imports, of these exams, or with both, of these exams in them. Count the exams.

    An exam goes back to its review before, or to the labeler.
    """
    if not import_ids and not exam_ids:
        raise CxrflowError("Name an import, as `cxrflow review list` shows them, or an exam with --exam.")
    exams = [exam_id.casefold().removeprefix("exam-") for exam_id in exam_ids]
    with without_identifiers(), open_state(store) as state:
        with store.read() as database:
            # A report that was reviewed before its film came is on record under its own ID.
            aliases = database.execute("SELECT alias_id FROM exam_aliases WHERE list_contains(?, exam_id)", [exams])
            values = [list(import_ids), exams + [alias for (alias,) in aliases.fetchall()]]
        known = set(state.column("SELECT import_id FROM reviews UNION SELECT import_id FROM box_reviews"))
        if unknown := sorted(set(import_ids) - known):
            raise CxrflowError(f"There is no import {unknown[0]}. `cxrflow review list` shows them.")
        with state.transaction():
            withdrawn = {
                exam_id
                for table in ("reviews", "box_reviews")
                for exam_id in state.column(f"DELETE FROM {table} WHERE {_CHOSEN} RETURNING exam_id", *values)
            }
            if not withdrawn:
                raise CxrflowError("None of these exams has such a review. The table `reviews` lists those that do.")
            owe_publication(state)
        publish_if_owed(store, state)
    return len(withdrawn)


def agreement(store: Store) -> list[dict[str, Any]]:
    """The rows of `labeler_agreement`."""
    with store.read() as database:
        found = has_table(database, "labeler_agreement")
        rows = database.sql("FROM labeler_agreement").to_arrow_table().to_pylist() if found else []
    if not rows:
        raise CxrflowError(
            "No exam has been checked yet, other than in second reads. Begin with `cxrflow review export review.xlsx`."
        )
    return rows
