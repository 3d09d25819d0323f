"""Fetches studies from a PACS into the inbox, each once."""

import datetime as dt
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

from filelock import FileLock, Timeout

from ..errors import CxrflowError, without_identifiers
from ..privacy.opt_out import listed_patients, subjects_of
from ..privacy.private import PrivateRecords
from ..privacy.pseudonyms import Pseudonyms
from ..progress import progress, say
from ..records import Exam, Patient
from ..store.layout import Store
from .address import Pacs, remember, remembered
from .archive import Archive, Match, Pace, Setback
from .desk import Desk, open_desk
from .headers import owners_of
from .listing import Lister
from .missing import missing_series
from .register import Register
from .selection import may_hold_cohort, wanted_series

Item = TypeVar("Item")

_FETCHED = "fetched"
_MOST_FAILURES_IN_A_ROW = 10


@dataclass
class PullSummary:
    studies: int = 0
    """Listed. Each is one of the next five."""
    fetched: int = 0
    unchanged: int = 0
    out_of_cohort: int = 0
    opted_out: int = 0
    failed: int = 0
    files: int = 0
    not_found: int = 0
    """Accession numbers."""
    unlisted: int = 0
    """Parts of a day of which the PACS would not list every study."""
    requests: int = 0
    problems: dict[str, int] = field(default_factory=dict)

    @property
    def is_complete(self) -> bool:
        return not (self.failed or self.unlisted)


@dataclass(frozen=True, repr=False)
class _Series:
    uid: str
    files: int
    name: str
    version: str
    """With `name`, what the register notes once it is fetched."""


@contextmanager
def pulling(store: Store, pacs: Pacs, *, again: bool = False, unfiltered: bool = False) -> Iterator["Pull"]:
    """One at a time. `again` fetches what was fetched before, and `unfiltered` what seems out of the cohort."""
    desk, pace = open_desk(store), Pace(pacs.rate)
    lock = FileLock(desk.private_folder / "pull.lock", mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        say("Another pull is running for this store; waiting for it.")
        lock.acquire()
    try:
        with (
            without_identifiers(),
            closing(Register(desk.private_folder)) as register,
            closing(_connect(pacs, desk, pace)) as archive,
        ):
            pull = Pull(desk, register, archive, again=again, unfiltered=unfiltered, origin=pacs.url)
            yield pull
            pull.summary.requests = pace.requests
    finally:
        lock.release()


def _connect(pacs: Pacs, desk: Desk, pace: Pace) -> Archive:
    if pacs.is_web:
        from .dicomweb import WebArchive

        return WebArchive(pacs, desk.letterbox, pace, desk.private_folder)
    from .dimse import DimseArchive

    return DimseArchive(pacs, desk.letterbox, pace)


class Pull:
    def __init__(
        self, desk: Desk, register: Register, archive: Archive, *, again: bool, unfiltered: bool, origin: str
    ) -> None:
        self.desk, self.register, self.summary = desk, register, PullSummary()
        self._archive, self._lister = archive, Lister(archive)
        self._again, self._unfiltered, self._origin = again, unfiltered, origin
        self._pseudonyms = Pseudonyms(desk.key, desk.settings.ingest.issuers)
        with closing(PrivateRecords(desk.private_folder)) as private:
            self._opted_out = private.opted_out() | subjects_of(listed_patients(desk.private_folder), self._pseudonyms)
        self._journal = ""
        self._failures_in_a_row = 0

    def remember(self, pacs: Pacs) -> None:
        """Once it has answered a query. The nightly pull then starts from today."""
        self._archive.find("STUDY", {"StudyDate": f"{dt.date.today():%Y%m%d}"}, most=1)
        self.register.complete_until = dt.date.today()
        remember(self.desk.private_folder, pacs)
        say("The PACS answers, and is remembered for the nightly run.")

    def days(self, first: dt.date, last: dt.date) -> None:
        days = [first + dt.timedelta(number) for number in range((last - first).days + 1)]
        # Today's list is still growing.
        self._work_through(days, "days", self._lister.of_day, is_settled=lambda day: day < dt.date.today())

    def accessions(self, accessions: Sequence[str]) -> None:
        def studies_of(accession: str) -> list[Match]:
            studies = self._lister.of_accession(accession)
            self.summary.not_found += not studies
            return studies

        self._work_through(accessions, "accessions", studies_of)

    def recent(self) -> None:
        today = dt.date.today()
        since, nightly = self.register.complete_until, remembered(self.desk.private_folder)
        if since is None:
            since = self.register.complete_until = today
        self.days(min(since, today) - dt.timedelta(self.desk.settings.pacs.overlap_days), today)
        # Another PACS says nothing of what the nightly one has gained.
        if self.summary.is_complete and (nightly is None or nightly.url == self._origin):
            self.register.complete_until = today

    def missing(self, *, left_out: bool) -> None:
        by_study: dict[str, list[str]] = {}
        for study_uid, series_uid in missing_series(self.desk.store, self.register, left_out=left_out):
            by_study.setdefault(study_uid, []).append(series_uid)
        for study_uid, series_uids in progress("Pulling", by_study.items(), unit="studies"):
            with self._one_study():
                for series_uid in series_uids:
                    self._retrieve(study_uid, series_uid, expected=1)
                self.summary.fetched += 1

    def _work_through(
        self,
        items: Sequence[Item],
        unit: str,
        studies_of: Callable[[Item], list[Match]],
        is_settled: Callable[[Item], bool] = lambda _item: True,
    ) -> None:
        """The journal lets the same request go on after a kill without asking again. It ends with the request."""
        summary = self.summary
        self._journal = self._hash(self._origin, self._again, self._unfiltered, *items)
        for item in progress("Pulling", items, unit=unit):
            if self.register.mark(self._journal, self._hash(item)):
                continue
            before = summary.failed, summary.unlisted, summary.not_found
            for study in studies_of(item):
                with self._one_study():
                    self._fetch(study)
            summary.unlisted = self._lister.unlisted
            if before == (summary.failed, summary.unlisted, summary.not_found) and is_settled(item):
                self.register.set_marks((self._journal, self._hash(item), "done"))
        self.register.clear_marks(self._journal)

    @contextmanager
    def _one_study(self) -> Iterator[None]:
        """One that fails does not hold up the others."""
        self.summary.studies += 1
        try:
            yield
        except Setback as setback:
            self.summary.failed += 1
            self.summary.problems = dict(Counter(self.summary.problems) + Counter([str(setback)]))
            self._failures_in_a_row += 1
            if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
                raise CxrflowError(f"{_MOST_FAILURES_IN_A_ROW} studies in a row have failed. {setback}") from None

    def _fetch(self, study: Match) -> None:
        summary, cohort, study_uid = self.summary, self.desk.settings.cohort, study["StudyInstanceUID"]
        if self._has_opted_out(study):
            summary.opted_out += 1
            return
        if not study_uid or not (self._unfiltered or may_hold_cohort(study, cohort)):
            summary.out_of_cohort += 1
            return
        # A study that was given to another patient or order has changed, though it has no more files.
        owner = [study[keyword] for keyword in ("PatientID", "IssuerOfPatientID", "PatientName", "AccessionNumber")]
        count = _count(study["NumberOfStudyRelatedInstances"])
        name, version = self._hash(study_uid), self._hash(count, cohort.model_dump_json(), self._unfiltered, *owner)
        if count and self._has(name, version):
            summary.unchanged += 1
            return
        answer = self._archive.find("SERIES", {"StudyInstanceUID": study_uid})
        series = answer.matches if self._unfiltered else wanted_series(study, answer.matches, cohort)
        parts = [self._part(study_uid, one, owner) for one in series if one["SeriesInstanceUID"]]
        due = [part for part in parts if not self._has(part.name, part.version)]
        if len(due) == len(answer.matches) > 1:
            self._fetch_parts(study_uid, None, due)
        else:
            self._fetch_each(study_uid, due)
        if answer.is_cut or (count and not answer.matches):
            raise Setback("The PACS would not list every series of a study.")
        self._note(name, version)
        summary.fetched += bool(due)
        summary.unchanged += bool(parts and not due)
        summary.out_of_cohort += not parts

    def _part(self, study_uid: str, series: Match, owner: list[str]) -> _Series:
        series_uid = series["SeriesInstanceUID"]
        keys = {"StudyInstanceUID": study_uid, "SeriesInstanceUID": series_uid}
        files = _count(series["NumberOfSeriesRelatedInstances"]) or len(self._archive.find("IMAGE", keys).matches)
        return _Series(series_uid, files, self._hash(study_uid, series_uid), self._hash(files, *owner))

    def _fetch_each(self, study_uid: str, due: list[_Series]) -> None:
        """One that fails does not hold up the others."""
        setbacks = []
        for series in due:
            try:
                self._fetch_parts(study_uid, series.uid, [series])
            except Setback as setback:
                setbacks.append(setback)
        if setbacks:
            raise setbacks[0]

    def _fetch_parts(self, study_uid: str, series_uid: str | None, parts: list[_Series]) -> None:
        self._retrieve(study_uid, series_uid, sum(part.files for part in parts))
        for part in parts:
            self._note(part.name, part.version)

    def _retrieve(self, study_uid: str, series_uid: str | None, expected: int) -> None:
        files = self._archive.retrieve(study_uid, series_uid)
        if files is not None and files < expected:
            raise Setback("The PACS sent fewer files than it lists.")
        self.summary.files += expected if files is None else files
        self._failures_in_a_row = 0

    def _has_opted_out(self, study: Match) -> bool:
        patient = Patient(study["PatientID"], study["IssuerOfPatientID"])
        keys = self._pseudonyms.exam(Exam(study["AccessionNumber"], study["StudyInstanceUID"], patient=patient), "")
        return not self._opted_out.isdisjoint(owners_of(keys))

    def _has(self, name: str, version: str) -> bool:
        return self.register.mark(self._journal if self._again else _FETCHED, name) == version

    def _note(self, name: str, version: str) -> None:
        topics = (_FETCHED, self._journal) if self._again else (_FETCHED,)
        self.register.set_marks(*((topic, name, version) for topic in topics))

    def _hash(self, *values: object) -> str:
        return self.desk.key.pseudonym("pull", *map(str, values))


def _count(text: str) -> int:
    return int(text) if text.isdecimal() else 0
