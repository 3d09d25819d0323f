"""Sorts an export's new and changed files by kind."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from ..errors import Unusable
from ..pacs.inbox import Inbox
from ..progress import progress
from ..reasons import Outcome, Reason
from ..store.workspace import Workspace
from .ledger import Entry, Ledger
from .pool import batched
from .reading import refusal_for
from .sources import Kind, Source, kind_of, members_of, source_at, walk
from .stamps import rendering_of

_FILES_PER_LOOKUP = 50_000


class Discovery:
    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace = workspace
        self._ledger = ledger
        self._inbox = Inbox(workspace.private.folder).folder
        self._seen: set[str] = set()
        self.pending: dict[Kind, list[Entry]] = defaultdict(list)
        self.documents_by_folder: dict[str, list[Source]] = defaultdict(list)
        """Unchanged ones too: a FHIR report may refer to them."""

    def search(self, exports: Iterable[Path], skip: Iterable[Path]) -> None:
        with progress("Finding files", walk(exports, skip), unit="files") as sources:
            self._sort_all(sources)

    def add_stale_films(self) -> int:
        """Queue the sources, in or outside tonight's exports, of films rendered under other settings. Count them."""
        workspace = self._workspace
        stale = workspace.state.column(
            "SELECT source_id FROM films WHERE rendering <> ?", rendering_of(workspace.settings)
        )
        locations = (workspace.private.location(source_id) for source_id in stale if source_id not in self._seen)
        paths = sorted({location[0] for location in locations if location})
        self._sort_all((source_at(path) for path in paths if Path(path).is_file()), only=set(stale))
        return len(stale)

    def _sort_all(self, sources: Iterable[Source], only: set[str] | None = None) -> None:
        for batch in batched(sources, _FILES_PER_LOOKUP):
            for entry in self._ledger.entries(batch):
                if only is None or entry.source_id in only or entry.kind is Kind.ARCHIVE:
                    self._sort(entry, only)

    def _sort(self, entry: Entry, only: set[str] | None) -> None:
        if entry.source_id in self._seen:
            return
        self._seen.add(entry.source_id)
        try:
            # Whether a picture has changed also depends on the tables, which are yet to be read.
            if entry.kind is not Kind.PICTURE and self._ledger.is_unchanged(entry):
                # What is only kept in the inbox is no part of tonight's input, and must not make it mostly unreadable.
                if not entry.source.lies_in(self._inbox):
                    self._ledger.skip(entry)
            elif (kind := kind_of(entry.source)) is Kind.ARCHIVE:
                entry.kind = kind
                self._expand(entry, only)
            else:
                entry.kind = kind
                self.pending[kind].append(entry)
        except (Unusable, OSError) as error:
            entry.kind = Kind.ARCHIVE if entry.kind is Kind.ARCHIVE else Kind.DOCUMENT
            self._refuse(entry, refusal_for(error))
        if entry.kind is Kind.DOCUMENT:
            self.documents_by_folder[str(entry.source.full_path.parent)].append(entry.source)

    def _expand(self, archive: Entry, only: set[str] | None) -> None:
        members = list(members_of(archive.source, self._workspace.settings.ingest))
        self._ledger.open(archive)
        self._ledger.close(archive, Outcome.KEPT)
        if oversized := [member for member, too_large in members if too_large]:
            for entry in self._ledger.entries(oversized):
                self._refuse(entry, Unusable(Reason.TOO_LARGE, "It expands past `ingest.max_archive_member_mb`."))
        self._sort_all((member for member, too_large in members if not too_large), only)

    def _refuse(self, entry: Entry, refusal: Unusable) -> None:
        self._ledger.open(entry)
        self._ledger.refuse_file(entry, refusal)
