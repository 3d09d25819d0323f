"""Which of the deleted files the store needs again."""

from ..ingest.stamps import rendering_of
from ..store.layout import Store
from ..store.workspace import open_workspace
from .inbox import Inbox
from .register import Register


def missing_series(store: Store, register: Register, *, left_out: bool) -> list[tuple[str, str]]:
    """Study and series UIDs of films whose shard is lost or stale, and of all that a restored store has forgotten.

    With `left_out`, also of the files that ingest left out.
    """
    with open_workspace(store) as workspace:
        state = workspace.state
        sources = set(state.column("SELECT source_id FROM sources"))
        if left_out:
            sources -= set(state.column("SELECT source_id FROM left_out WHERE reason <> 'duplicate'"))
        shards = [shard for shard in state.column("SELECT shard FROM shards") if (store.root / shard).is_file()]
        with state.given(shard=shards):
            query = "SELECT image_id FROM films WHERE rendering = ? AND shard IN (FROM given)"
            sound = set(state.column(query, rendering_of(workspace.settings)))
        waiting = {path.name for path in Inbox(workspace.private.folder).files()}
    return sorted(
        {
            (passage.study_uid, passage.series_uid)
            for passage in register.all_passages()
            if passage.study_uid and passage.series_uid and passage.name not in waiting
            if passage.source_id not in sources or (passage.image_id and passage.image_id not in sound)
        }
    )
