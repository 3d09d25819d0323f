"""Fetches studies' series into the inbox: those that are wanted, and that have not been fetched as they are now."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass

from ..errors import CxrflowError
from ..ingest.identities import owners_of
from ..ingest.pool import batched
from ..privacy.opt_out import listed_patients, subjects_of
from ..privacy.private import PrivateRecords
from ..privacy.pseudonyms import Pseudonyms
from ..records import Exam, Patient
from .archive import UID_OF, Answer, Archive, Level, Match, Setback
from .desk import Desk
from .register import Register
from .selection import may_hold_cohort, wanted_series
from .summary import PullSummary

_FETCHED, _FAILED = "fetched", "failed"
_MOST_FAILURES_IN_A_ROW = 10
_STUDIES_AT_ONCE = 25


@dataclass(frozen=True, repr=False)
class _Series:
    uid: str
    files: int
    name: str
    version: str
    """With `name`, what the register notes once it is fetched."""


@dataclass(frozen=True, repr=False)
class _Study:
    uid: str
    name: str
    version: str
    due: list[_Series]
    has_wanted: bool
    is_all_due: bool
    is_all_listed: bool


class Fetcher:
    def __init__(self, desk: Desk, register: Register, archive: Archive, *, again: bool, unfiltered: bool) -> None:
        self._desk, self._register, self._archive = desk, register, archive
        self._again, self._unfiltered = again, unfiltered
        self._pseudonyms = Pseudonyms(desk.key, desk.settings.ingest.issuers)
        with closing(PrivateRecords(desk.private_folder)) as private:
            self._opted_out = private.opted_out() | subjects_of(listed_patients(desk.private_folder), self._pseudonyms)
        self._failures_in_a_row = 0
        self._takes_lists = True
        self.summary = PullSummary()
        self.journal = ""
        """The register's topic for the request in hand. With `again`, only what is noted there counts as fetched."""

    def fetch(self, studies: Sequence[Match]) -> None:
        for matches in batched(studies, _STUDIES_AT_ONCE):
            planned: list[_Study] = []
            for match in matches:
                self.summary.studies += 1
                with self._one_study(match["StudyInstanceUID"]):
                    if study := self._plan(match):
                        planned.append(study)
            whole = [study for study in planned if study.is_all_due and study.is_all_listed]
            fetched = whole if self._fetch_together(whole) else []
            for study in planned:
                if study not in fetched:
                    with self._one_study(study.uid):
                        self._fetch_alone(study)

    def fetch_known(self, study_uid: str, series_uids: Iterable[str]) -> None:
        """Without a query, and whatever has been fetched before."""
        self.summary.studies += 1
        with self._one_study(study_uid):
            for series_uid in series_uids:
                if not self._retrieve(study_uid, series_uid, expected=1):
                    raise Setback("The PACS no longer has a series.")
            self.summary.fetched += 1

    @contextmanager
    def _one_study(self, study_uid: str) -> Iterator[None]:
        """One that fails does not hold up the others."""
        try:
            yield
        except Setback as setback:
            self.summary.failed += 1
            self.summary.note_problem(setback)
            # Those that fail every night say nothing of the PACS, and must not end the pull before tonight's studies.
            if not self._register.mark(_FAILED, name := self._desk.hash(study_uid)):
                self._register.set_marks((_FAILED, name, "yes"))
                self._failures_in_a_row += 1
            if self._failures_in_a_row == _MOST_FAILURES_IN_A_ROW:
                raise CxrflowError(f"{_MOST_FAILURES_IN_A_ROW} studies in a row have failed. {setback}") from None

    def _plan(self, study: Match) -> _Study | None:
        """None where the list of studies says enough."""
        summary, cohort, study_uid = self.summary, self._desk.settings.cohort, study["StudyInstanceUID"]
        if self._has_opted_out(study):
            summary.opted_out += 1
            return None
        if not (self._unfiltered or may_hold_cohort(study, cohort)):
            summary.out_of_cohort += 1
            return None
        if not study_uid:
            raise Setback("The PACS lists a study without its UID.")
        # A study that was given to another patient or order has changed, though it has no more files.
        owner = [study[keyword] for keyword in ("PatientID", "IssuerOfPatientID", "PatientName", "AccessionNumber")]
        count = _count(study["NumberOfStudyRelatedInstances"])
        name = self._desk.hash(study_uid)
        version = self._desk.hash(count, cohort.model_dump_json(), self._unfiltered, *owner)
        if count and self._has(name, version):
            summary.unchanged += 1
            return None
        listed = self._find("SERIES", StudyInstanceUID=study_uid)
        wanted = listed.matches if self._unfiltered else wanted_series(study, listed.matches, cohort)
        parts = [self._series(study_uid, one, owner) for one in wanted if one["SeriesInstanceUID"]]
        due = [part for part in parts if not self._has(part.name, part.version)]
        is_all_listed = not (listed.is_cut or len(parts) < len(wanted) or (count and not listed.matches))
        return _Study(study_uid, name, version, due, bool(parts), len(due) == len(listed.matches) > 0, is_all_listed)

    def _fetch_together(self, studies: list[_Study]) -> bool:
        """Return whether all have come. Not every PACS takes a list of UIDs, so one that falls short gets no more."""
        if len(studies) < 2 or not self._takes_lists:
            return False
        parts, files = [part for study in studies for part in study.due], None
        with suppress(Setback):
            files = self._archive.retrieve_together([study.uid for study in studies])
        if not files or files != sum(part.files for part in parts):
            self._takes_lists = False
            return False
        self._note(*studies, *parts)
        self.summary.fetched += len(studies)
        self.summary.files += files
        self._failures_in_a_row = 0
        return True

    def _fetch_alone(self, study: _Study) -> None:
        if study.is_all_due and len(study.due) > 1:
            self._fetch_at_once(study.uid, None, study.due)
        else:
            self._fetch_each(study.uid, study.due)
        if not study.is_all_listed:
            raise Setback("The PACS would not list every series of a study.")
        if all(self._has(part.name, part.version) for part in study.due):
            self._note(study)
        self.summary.fetched += bool(study.due)
        self.summary.unchanged += study.has_wanted and not study.due
        self.summary.out_of_cohort += not study.has_wanted

    def _find(self, level: Level, **keys: str) -> Answer:
        """A PACS that holds something in two places may list it twice."""
        answer = self._archive.find(level, keys)
        return Answer(list({match[UID_OF[level]]: match for match in answer.matches}.values()), answer.is_cut)

    def _series(self, study_uid: str, series: Match, owner: list[str]) -> _Series:
        series_uid = series["SeriesInstanceUID"]
        files = _count(series["NumberOfSeriesRelatedInstances"]) or self._listed_files(study_uid, series_uid)
        return _Series(series_uid, files, self._desk.hash(study_uid, series_uid), self._desk.hash(files, *owner))

    def _listed_files(self, study_uid: str, series_uid: str) -> int:
        return len(self._find("IMAGE", StudyInstanceUID=study_uid, SeriesInstanceUID=series_uid).matches)

    def _fetch_each(self, study_uid: str, due: list[_Series]) -> None:
        """One that fails does not hold up the others."""
        setbacks = []
        for series in due:
            try:
                self._fetch_at_once(study_uid, series.uid, [series])
            except Setback as setback:
                setbacks.append(setback)
        if setbacks:
            raise setbacks[0]

    def _fetch_at_once(self, study_uid: str, series_uid: str | None, parts: list[_Series]) -> None:
        expected = sum(part.files for part in parts)
        files = self._retrieve(study_uid, series_uid, expected)
        if files >= expected:
            self._note(*parts)
        # A count may include files that were rejected. They may also be yet to come, so the next pull looks again.
        elif not files or files < sum(self._listed_files(study_uid, part.uid) for part in parts):
            raise Setback("The PACS sent fewer files than it lists.")

    def _retrieve(self, study_uid: str, series_uid: str | None, expected: int) -> int:
        """Return how many files came. A PACS that reports success without a number is believed."""
        files = self._archive.retrieve(study_uid, series_uid)
        files = expected if files is None else files
        self.summary.files += files
        if files:
            self._failures_in_a_row = 0
        return files

    def _has_opted_out(self, study: Match) -> bool:
        patient = Patient(study["PatientID"], study["IssuerOfPatientID"])
        keys = self._pseudonyms.exam(Exam(study["AccessionNumber"], study["StudyInstanceUID"], patient=patient), "")
        return not self._opted_out.isdisjoint(owners_of(keys))

    def _has(self, name: str, version: str) -> bool:
        return self._register.mark(self.journal if self._again else _FETCHED, name) == version

    def _note(self, *fetched: _Study | _Series) -> None:
        topics = (_FETCHED, self.journal) if self._again else (_FETCHED,)
        self._register.set_marks(*((topic, one.name, one.version) for topic in topics for one in fetched))


def _count(text: str) -> int:
    return int(text) if text.isdecimal() else 0
