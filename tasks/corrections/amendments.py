"""Finds the reviews that have lapsed, because their report has other words than the reviewer saw.

A review names the versions that its report was made of, and their text is made again as it is scrubbed today. A
digest of yesterday's text would keep a trace of a name that has since been removed.
"""

from ..records import ReportStatus
from ..store.state import State
from ..store.versions import Version, current_report

# A report that was reviewed before its film came may since have taken the film's `exam_id`.
_LATEST_REVIEWS = """
CREATE OR REPLACE TEMP TABLE latest_reviews AS
SELECT reviews.* REPLACE (coalesce(exam_links.exam_id, reviews.exam_id) AS exam_id)
FROM reviews LEFT JOIN exam_links ON report_exam = reviews.exam_id
QUALIFY row_number() OVER (
    PARTITION BY coalesce(exam_links.exam_id, reviews.exam_id) ORDER BY import_id DESC, reviews.exam_id
) = 1
"""
# Without the key `issued` is no date, but it still orders the versions of one report.
_WITH_OTHER_VERSIONS = """
WITH today AS (
    SELECT exam_id, list(version_id ORDER BY version_id) AS version_ids
    FROM accepted_claims SEMI JOIN latest_reviews USING (exam_id) WHERE NOT is_film GROUP BY exam_id
),
changed AS (SELECT exam_id, version_ids FROM latest_reviews ANTI JOIN today USING (exam_id, version_ids)),
seen AS (
    SELECT named.exam_id, list((text, status, issued, arrival)) AS versions
    FROM (SELECT exam_id, unnest(version_ids) AS version_id FROM changed) AS named
    JOIN report_versions USING (version_id) GROUP BY named.exam_id
)
SELECT exam_id, text, versions FROM changed JOIN reports USING (exam_id) LEFT JOIN seen USING (exam_id)
"""


def find_amended_exams(state: State) -> None:
    """Make the temporary tables `latest_reviews` and `amended_exams`. Needs `link`."""
    state.db.execute(_LATEST_REVIEWS)
    amended = []
    for exam_id, text_today, versions in state.rows(_WITH_OTHER_VERSIONS):
        seen = [Version(text, ReportStatus(status), *order) for text, status, *order in versions or ()]
        if _words(current_report(seen)[0]) != _words(text_today):
            amended.append(exam_id)
    with state.given(exam_id=amended):
        state.db.execute("CREATE OR REPLACE TEMP TABLE amended_exams AS FROM given")


def _words(text: str | None) -> list[str]:
    return (text or "").split()
