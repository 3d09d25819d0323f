"""Which of the deleted files the store needs again."""

from ..ingest.stamps import rendering_of
from ..store.erasure import apply_opt_out_lists
from ..store.layout import Store
from ..store.workspace import open_workspace
from .inbox import Inbox
from .register import Passage, Register


def missing_series(store: Store, register: Register, *, left_out: bool) -> list[tuple[str, str]]:
    """Study and series UIDs of films whose shard is lost or stale, and of all that a restored store has forgotten.

    With `left_out`, also of the files that ingest left out.
    """
    with open_workspace(store) as workspace:
        state = workspace.state
        query = "SELECT source_id, stamp FROM sources"
        if left_out:
            query += " ANTI JOIN (FROM left_out WHERE reason <> 'duplicate') USING (source_id)"
        stamps = dict(state.rows(query))
        shards = [shard for shard in state.column("SELECT shard FROM shards") if (store.root / shard).is_file()]
        with state.given(shard=shards):
            query = "SELECT image_id FROM films WHERE rendering = ? AND shard IN (FROM given)"
            sound = set(state.column(query, rendering_of(workspace.settings)))
        apply_opt_out_lists(workspace)
        unwanted = {path.name for path in Inbox(workspace.private.folder).files()}
        unwanted.update(register.owned_by(workspace.private.opted_out()))
    return sorted(
        {
            (passage.study_uid, passage.series_uid)
            for passage in register.all_passages()
            if passage.study_uid and passage.series_uid and passage.name not in unwanted
            if not _is_known(passage, stamps) or (passage.image_id and passage.image_id not in sound)
        }
    )


def _is_known(passage: Passage, stamps: dict[str, str]) -> bool:
    """A restored store may hold a file as it was before a correction."""
    return passage.source_id in stamps and passage.audited in (None, stamps[passage.source_id])
