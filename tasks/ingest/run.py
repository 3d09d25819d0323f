"""One ingest, as steps that a flow calls in order."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path

from ..cluster.current import current_cluster
from ..cluster.reading import read_on
from ..errors import Unusable
from ..privacy.keyfile import key_path
from ..progress import progress
from ..reasons import Outcome, Reason
from ..records import Exam, Record
from ..reports.read import read_document
from ..store.erasure import Erasure, apply_opt_out_lists
from ..store.workspace import Workspace
from .discovery import Discovery
from .films import Arrival, FilmIntake
from .identities import Identities
from .ledger import Entry, Ledger
from .pictures import Listing, match_pictures
from .pool import available_cores, isolated_map
from .reading import Job, Reading, read, refusal_for
from .records import RecordIntake
from .sources import Kind

_ROWS_PER_COMMIT = 10_000
_SECONDS_PER_COMMIT = 120


class Ingest:
    def __init__(self, workspace: Workspace, *, dry_run: bool = False) -> None:
        self.workspace = workspace
        self.dry_run = dry_run
        apply_opt_out_lists(workspace)
        self.ledger = Ledger(workspace)
        self.identities = Identities(workspace, self.ledger)
        self.records = RecordIntake(workspace, self.ledger, self.identities)
        self.films = FilmIntake(workspace, self.ledger, keep_pixels=not dry_run)
        self.formats: Counter[tuple[str, tuple[tuple[str, str], ...]]] = Counter()
        """Documents by their format and the columns that were matched."""
        self.stale_films = 0
        self.erasure = Erasure()
        self._discovery = Discovery(workspace, self.ledger)
        self._committed_at = time.monotonic()

    def find_files(self, exports: Sequence[Path], store_root: Path) -> None:
        self._discovery.search(exports, skip=[store_root, key_path(), self.workspace.private.folder.parent])
        self.stale_films = self._discovery.add_stale_films()
        self._commit()

    def read_dicom(self) -> None:
        """Comes before the documents, so that reports are scrubbed of the names that tonight's films bring."""
        for entry, reading in self._read_in_workers("Reading DICOM", self._discovery.pending[Kind.DICOM]):
            if reading.exam:
                self._add_dicom_film(entry, reading.exam, reading)
            elif reading.refusal:
                self.ledger.refuse_file(entry, reading.refusal)
            else:
                self._add_records(entry, iter(reading.records or ()))
        self._commit()

    def _add_dicom_film(self, entry: Entry, exam: Exam, reading: Reading) -> None:
        key, pseudonyms = self.workspace.key, self.workspace.pseudonyms
        if reading.sop_instance_uid:
            image_id = pseudonyms.instance(reading.sop_instance_uid)
        else:
            image_id = key.pseudonym("unnamed film", entry.source_id, entry.source.version)
        keys = pseudonyms.exam(exam, image_id)
        if self.identities.has_opted_out(keys):
            self.films.withdraw(entry, image_id)
            self.ledger.refuse_file(entry, Unusable(Reason.OPTED_OUT))
            return
        self.identities.learn(exam, keys)
        self.films.add(Arrival(entry, image_id, keys, reading))

    def read_documents(self) -> None:
        entries = self._discovery.pending[Kind.DOCUMENT]
        siblings_in = cache(self._siblings_in)
        for entry in progress("Reading reports", entries, unit="files") if entries else ():
            self.ledger.open(entry)
            self._add_records(entry, self._records_of(entry, siblings_in(str(entry.source.full_path.parent))))
            self._commit_if_due()
        self._commit()

    def _siblings_in(self, folder: str) -> Callable[[], Iterable[Path | bytes]]:
        sources = self._discovery.documents_by_folder[folder]
        return lambda: (source.content() for source in sources if source.is_json())

    def _records_of(self, entry: Entry, siblings: Callable[[], Iterable[Path | bytes]]) -> Iterator[Record]:
        try:
            document = read_document(entry.source.content(), self.workspace.settings.reports, siblings)
            self.formats[document.format, tuple(document.columns.items())] += 1
            yield from document.records
        except Exception as error:
            raise refusal_for(error) from None

    def _add_records(self, entry: Entry, records: Iterator[Record]) -> None:
        try:
            for record in records:
                self.records.add(record, entry)
                self._commit_if_due()
        except Unusable as refusal:
            self.ledger.refuse_file(entry, refusal)
        else:
            self.ledger.close(entry, Outcome.KEPT)

    def read_pictures(self) -> None:
        """Comes after the documents, whose rows say what each picture is."""
        listings: dict[str, Listing] = {}
        wanted = []
        for entry, listing in match_pictures(self.workspace, self._discovery.pending[Kind.PICTURE]):
            entry.context = repr(listing)
            if self.ledger.is_unchanged(entry):
                self.ledger.skip(entry)
            elif isinstance(listing, Reason):
                self.ledger.open(entry)
                self.ledger.refuse_file(entry, Unusable(listing))
            elif reason := self._bars(listing):
                self.ledger.open(entry)
                refused = Reading(refusal=Unusable(reason))
                self.films.add(Arrival(entry, listing.image_id, listing.exam, refused))
            else:
                listings[entry.source_id] = listing
                wanted.append(entry)
            self._commit_if_due()
        for entry, reading in self._read_in_workers("Reading pictures", wanted):
            listing = listings[entry.source_id]
            self.films.add(Arrival(entry, listing.image_id, listing.exam, reading, listing.view))
        self._commit()

    def _bars(self, listing: Listing) -> Reason | None:
        age = listing.exam.age
        return Reason.CHILD if age is not None and age < self.workspace.settings.cohort.minimum_age else None

    def _read_in_workers(self, description: str, entries: list[Entry]) -> Iterator[tuple[Entry, Reading]]:
        if not entries:
            return
        results = self._readings(entries)
        try:
            for result, entry in zip(
                progress(description, results, total=len(entries), unit="files"), entries, strict=True
            ):
                self.ledger.open(entry)
                yield entry, Reading(refusal=result) if isinstance(result, Unusable) else result
                self._commit_if_due()
        finally:
            results.close()

    def _readings(self, entries: list[Entry]) -> Generator[Reading | Unusable, None, None]:
        settings, cluster = self.workspace.settings, current_cluster()
        seconds = settings.ingest.seconds_per_film
        # The inbox lies beside the key, which is no place for a share.
        private = self.workspace.private.folder.resolve()

        def is_shared(entry: Entry) -> bool:
            return bool(cluster) and (settings.cluster.inbox_is_shared or not entry.source.lies_in(private))

        for shared, group in groupby(entries, is_shared):
            group = list(group)
            jobs = (Job(entry.source, entry.kind, settings) for entry in group)
            if cluster and shared:
                yield from read_on(cluster, jobs, seconds)
            else:
                workers = min(settings.ingest.workers or available_cores(), len(group))
                yield from isolated_map(read, jobs, workers=workers, seconds_per_job=seconds)

    def _commit_if_due(self) -> None:
        if (
            self.films.uncommitted >= self.workspace.settings.ingest.films_per_shard
            or self.records.uncommitted + self.ledger.uncommitted >= _ROWS_PER_COMMIT
            or time.monotonic() - self._committed_at > _SECONDS_PER_COMMIT
        ):
            self._commit()

    def _commit(self) -> None:
        with self.workspace.state.transaction():
            self.films.save()
            self.records.save()
            self.ledger.commit()
        self._committed_at = time.monotonic()
