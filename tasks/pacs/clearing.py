"""The last step of an ingest: audits what the inbox's files gave to the store, and deletes those that may go.

It works from the state and the register alone, so the next ingest finishes what a killed one left.
"""

import datetime as dt
import json
import time
from contextlib import closing
from dataclasses import asdict, dataclass, field

from ..audit.arrivals import audit_arrivals
from ..audit.result import Leak
from ..ingest.ledger import source_id_of
from ..ingest.pool import batched
from ..ingest.sources import Source, source_at
from ..reasons import Outcome
from ..store.workspace import Workspace
from .erasure import erase_registered
from .headers import passage_of, read_parcels
from .inbox import Inbox
from .register import Passage, Register

_FILES_PER_AUDIT = 5000
_SECONDS_IN_A_DAY = 86_400


@dataclass
class InboxSummary:
    audited: int = 0
    films_read: int = 0
    """By OCR."""
    deleted: int = 0
    """Stored and audited."""
    opted_out: int = 0
    expired: int = 0
    """Left out, and deleted after `pacs.keep_left_out_days`."""
    kept: int = 0
    """Left out, and still in the inbox."""
    failed_audit: int = 0
    """Still in the inbox, and audited again by each ingest."""
    leaks: list[Leak] = field(default_factory=list)


def clear_inbox(workspace: Workspace) -> InboxSummary:
    """Call after `publish`."""
    inbox, summary = Inbox(workspace.private.folder), InboxSummary()
    sources = [source_at(str(path)) for path in inbox.taken_files()]
    by_id = {source_id_of(workspace, source): source for source in sources}
    with workspace.state.given(source_id=by_id):
        stamps = dict(workspace.state.rows("SELECT source_id, stamp FROM sources SEMI JOIN given USING (source_id)"))
    with closing(Register(workspace.private.folder)) as register:
        names = [source.full_path.name for source in sources]
        audited = {passage.source_id: passage.audited for passage in register.passages(names).values()}
        due = [by_id[source_id] for source_id, stamp in stamps.items() if audited.get(source_id) != stamp]
        suspects = {source_id for source_id, stamp in audited.items() if stamp is None}
        for batch in batched(due, _FILES_PER_AUDIT):
            _audit(workspace, register, batch, stamps, suspects, summary)
        if due:
            _log(workspace, summary)
        summary.opted_out = erase_registered(workspace, inbox, register)
        passages = register.passages(names).values()

    left_out = _left_out(workspace, list(by_id))
    oldest = time.time() - workspace.settings.pacs.keep_left_out_days * _SECONDS_IN_A_DAY
    for passage in passages:
        path = inbox.taken / passage.name
        if passage.audited is None or passage.audited != stamps.get(passage.source_id):
            summary.failed_audit += 1
        elif passage.source_id not in left_out:
            path.unlink()
            summary.deleted += 1
        elif passage.first_passed and passage.first_passed <= oldest:
            path.unlink()
            summary.expired += 1
        else:
            summary.kept += 1
    return summary


def _audit(
    workspace: Workspace,
    register: Register,
    sources: list[Source],
    stamps: dict[str, str],
    suspects: set[str],
    summary: InboxSummary,
) -> None:
    parcels = {source_id_of(workspace, parcel.source): parcel for parcel in read_parcels(workspace, sources)}
    headers = {source_id: parcel.header if parcel.is_read else None for source_id, parcel in parcels.items()}
    verdict = audit_arrivals(workspace, headers, workspace.settings.pacs.audit_films, suspects)
    image_ids = {source_id: workspace.pseudonyms.instance(parcel.instance_uid) for source_id, parcel in parcels.items()}
    with workspace.state.given(image_id=image_ids.values()):
        stored = set(workspace.state.column("SELECT image_id FROM films SEMI JOIN given USING (image_id)"))
    earlier = register.passages(source.full_path.name for source in sources).values()
    first_passed = {(passage.name, passage.version): passage.first_passed for passage in earlier}

    def judged(passage: Passage) -> Passage:
        image_id, since = image_ids[passage.source_id], first_passed.get((passage.name, passage.version))
        passage = passage._replace(image_id=image_id if image_id in stored else None)
        if passage.source_id in verdict.failed:
            return passage
        return passage._replace(audited=stamps[passage.source_id], first_passed=since or time.time())

    register.record(judged(passage_of(workspace, parcel)) for parcel in parcels.values())
    summary.audited += len(sources)
    summary.films_read += verdict.films_read
    summary.leaks += verdict.leaks


def _left_out(workspace: Workspace, source_ids: list[str]) -> set[str]:
    """From the published table, which also knows of what was stored and then held back."""
    query = "SELECT source_id FROM excluded WHERE outcome <> ? AND source_id IN (SELECT unnest(string_split(?, ' ')))"
    with workspace.store.read() as published:
        return {row[0] for row in published.execute(query, [Outcome.DUPLICATE.value, " ".join(source_ids)]).fetchall()}


def _log(workspace: Workspace, summary: InboxSummary) -> None:
    """For the privacy officer: the files will be gone, and this is the record that they were audited."""
    line = {
        "time": f"{dt.datetime.now(dt.UTC):%Y-%m-%dT%H:%M:%SZ}",
        "files": summary.audited,
        "films_read": summary.films_read,
        "leaks": [asdict(leak) for leak in summary.leaks],
    }
    path = workspace.private.folder / "inbox-audits.jsonl"
    path.touch(mode=0o600)
    with path.open("a") as log:
        print(json.dumps(line), file=log)
