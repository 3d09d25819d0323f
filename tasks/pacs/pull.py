"""A pull: goes through days or accession numbers, and notes how far it has come."""

import datetime as dt
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TypeVar

from filelock import FileLock, Timeout

from ..errors import CxrflowError, without_identifiers
from ..progress import progress, say
from ..store.layout import Store
from .address import Pacs, is_remembered, remember, remembered
from .archive import Archive, Match, Pace, Setback
from .desk import Desk, open_desk
from .diary import Diary, days_between
from .fetcher import Fetcher
from .listing import Lister
from .missing import missing_series
from .register import Register

Item = TypeVar("Item")


@contextmanager
def pulling(
    store: Store, pacs: Pacs, *, again: bool = False, unfiltered: bool = False, wait: bool = True
) -> Iterator["Pull"]:
    """One at a time. `again` fetches what was fetched before, and `unfiltered` what seems out of the cohort."""
    desk, pace = open_desk(store), Pace(pacs.rate)
    lock = FileLock(desk.private_folder / "pull.lock", mode=0o600)
    try:
        lock.acquire(blocking=False)
    except Timeout:
        if not wait:
            raise CxrflowError("Another pull is running for this store. The first night after it catches up.") from None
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
        self._desk, self._register, self._archive, self._origin = desk, register, archive, origin
        self._options = (origin, again, unfiltered)
        self._lister, self._diary = Lister(archive), Diary(register, desk.settings.pacs)
        self._fetcher = Fetcher(desk, register, archive, again=again, unfiltered=unfiltered)
        self.summary = self._fetcher.summary

    def remember(self, pacs: Pacs) -> None:
        """The nightly pull starts from today. With a new address or options, it goes on from where it was."""
        self._check_that_it_answers()
        if not (is_remembered(self._desk.private_folder) and self._diary.latest_night):
            self._diary.start(dt.date.today())
        remember(self._desk.private_folder, pacs)
        say("The PACS answers, and is remembered for the nightly run.")

    def _check_that_it_answers(self) -> None:
        self._archive.find("STUDY", {"StudyDate": f"{dt.date.today():%Y%m%d}"}, most=1)

    def days(self, first: dt.date, last: dt.date) -> None:
        self._pull_days(days_between(first, last))

    def _pull_days(self, days: Sequence[dt.date]) -> None:
        today, is_nightly = dt.date.today(), self._is_the_nightly_pacs()

        def conclude(day: dt.date, is_complete: bool) -> bool:
            if is_nightly:
                self._diary.note_day(day, today, is_complete=is_complete)
            return is_complete and day < today  # Today's list is still growing.

        self._work_through(days, "days", self._lister.of_day, conclude)

    def _is_the_nightly_pacs(self) -> bool:
        """Another says nothing of what that one has gained."""
        nightly = remembered(self._desk.private_folder)
        return nightly is None or nightly.url == self._origin

    def accessions(self, accessions: Sequence[str]) -> None:
        def studies_of(accession: str) -> list[Match]:
            studies = self._lister.of_accession(accession)
            self.summary.not_found += not studies
            return studies

        self._work_through(accessions, "accessions", studies_of)

    def recent(self) -> None:
        today, diary = dt.date.today(), self._diary
        if not self._is_the_nightly_pacs():
            self._pull_days(diary.recent_days(today))
            return
        if not diary.latest_night:
            diary.note_night(today)
        self._pull_days(diary.due_days(today))
        diary.note_night(today)

    def missing(self, *, left_out: bool) -> None:
        by_study: dict[str, list[str]] = {}
        for study_uid, series_uid in missing_series(self._desk.store, self._register, left_out=left_out):
            by_study.setdefault(study_uid, []).append(series_uid)
        for study_uid, series_uids in progress("Pulling", by_study.items(), unit="studies"):
            self._fetcher.fetch_known(study_uid, series_uids)

    def _work_through(
        self,
        items: Sequence[Item],
        unit: str,
        studies_of: Callable[[Item], list[Match]],
        conclude: Callable[[Item, bool], bool] = lambda _item, is_complete: is_complete,
    ) -> None:
        """The journal lets the same request go on after a kill without asking again. It ends with the request.

        `conclude` is told whether all of an item has come, and says whether the journal may note it as done.
        """
        summary, register = self.summary, self._register
        journal = self._fetcher.journal = self._desk.hash(*self._options, *items)
        for item in progress("Pulling", items, unit=unit):
            if register.mark(journal, name := self._desk.hash(item)):
                continue
            before = summary.failed, summary.unlisted, summary.not_found
            try:
                studies = studies_of(item)
            except Setback as setback:
                # Unless the PACS is down, a day that it cannot list must not hide the days after it.
                self._check_that_it_answers()
                summary.note_problem(setback)
                studies = []
                self._lister.unlisted += 1
            summary.unlisted = self._lister.unlisted
            self._fetcher.fetch(studies)
            if conclude(item, before == (summary.failed, summary.unlisted, summary.not_found)):
                register.set_marks((journal, name, "done"))
        register.clear_marks(journal)
