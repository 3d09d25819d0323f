"""Scrubs stored reports again when more of their patient's identifiers have come, or the scrubber has new rules."""

from ..privacy.text.version import SCRUBBING_VERSION
from ..progress import progress
from ..store.workspace import Workspace
from .identities import Identities

_VERSIONS_PER_BATCH = 50_000
_CHECKED_UP_TO = f"rescrubbed by rules {SCRUBBING_VERSION} up to ingest"
"""New rules have no such note yet, so they start from the first ingest."""

# The films of a report's exam may name its patient where its own row does not.
_CANDIDATES = """
CREATE OR REPLACE TEMP TABLE to_rescrub AS
WITH arrivals AS (
    SELECT [exam_id, study_key, number_key] AS subjects, ingest_id FROM films
    UNION ALL SELECT [exam_id, study_key, number_key], ingest_id FROM report_versions
    UNION ALL SELECT [exam_id, study_key, number_key], ingest_id FROM left_out
),
film_subjects AS (
    SELECT report_exam AS exam_id, flatten(list([films.exam_id, number_key])) AS subjects
    FROM exam_links JOIN films USING (exam_id) GROUP BY report_exam
),
versions AS (
    SELECT version_id, list_distinct([exam_id, study_key, number_key] || coalesce(subjects, [])) AS subjects
    FROM report_versions LEFT JOIN film_subjects USING (exam_id)
)
SELECT version_id, subjects, row_number() OVER () // ? AS batch FROM versions
WHERE version_id IN (
    SELECT version_id FROM (SELECT version_id, unnest(subjects) AS subject FROM versions)
    WHERE subject IN (SELECT unnest(subjects) FROM arrivals WHERE ingest_id > ?)
)
"""


def rescrub(workspace: Workspace, identities: Identities, ingest_id: int) -> int:
    """Needs `link`. Return how many reports lost more text."""
    state = workspace.state
    state.db.execute(_CANDIDATES, [_VERSIONS_PER_BATCH, int(state.note(_CHECKED_UP_TO) or 0)])
    changed = 0
    batches = state.column("SELECT DISTINCT batch FROM to_rescrub")
    for batch in progress("Scrubbing again", batches, unit="batches") if len(batches) > 1 else batches:
        updates = []
        for version_id, subjects, text, scrubbed_with in state.rows(
            "SELECT version_id, subjects, text, scrubbed_with FROM to_rescrub JOIN report_versions USING (version_id) "
            "WHERE batch = ?",
            batch,
        ):
            new_text, digest = identities.scrub(text, subjects, scrubbed_with)
            if new_text != text:
                updates.append((version_id, new_text, digest))
        if updates:
            version_ids, texts, digests = zip(*updates, strict=True)
            with state.transaction(), state.given(version_id=version_ids, text=texts, digest=digests):
                state.db.execute(
                    "UPDATE report_versions SET text = given.text, scrubbed_with = digest FROM given "
                    "WHERE report_versions.version_id = given.version_id"
                )
                state.owe_purge()
            changed += len(updates)
    state.set_note(_CHECKED_UP_TO, str(ingest_id))
    return changed
