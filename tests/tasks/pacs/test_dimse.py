"""What a PACS does over the DICOM protocol that Orthanc does not."""

import datetime as dt
import threading
import time

import pytest
from filelock import FileLock
from pydicom import uid
from pynetdicom import AE, evt
from pynetdicom.association import Association
from pynetdicom.sop_class import StudyRootQueryRetrieveInformationModelFind as Find
from pynetdicom.sop_class import StudyRootQueryRetrieveInformationModelGet as Get

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.images import values
from cxrflow.tasks.pacs.address import Pacs
from cxrflow.tasks.pacs.nightly import pull_recent
from cxrflow.tasks.pacs.pull import pulling
from support.dicom import item
from support.pacs import held, tiny

DAY = dt.date(2019, 3, 14)
PENDING, OUT_OF_RESOURCES, UNABLE = 0xFF00, 0xA700, 0xC001


class Quirky:
    """Each film is a study. `stated` overrides what it says of all of them. Of a list of UIDs it sends `of_a_list`."""

    def __init__(self):
        self.films, self.stated, self.copies = [tiny(1)], {}, 1
        self.refuses_over, self.broken_day, self.unsendable = 1000, None, set()
        self.of_a_list, self.lists = slice(0), 0

    def matching(self, query):
        start, _, end = str(query.get("StudyTime") or "-").partition("-")
        exact = [key for key in ("StudyInstanceUID", "StudyDate") if query.get(key) and "-" not in query.get(key)]
        films = [film for film in self.films if all(film.get(key) == query.get(key) for key in exact)]
        return [film for film in films if start <= film.get("StudyTime", "") <= (end or "~")]

    def find(self, event):
        query, films = event.identifier, self.matching(event.identifier)
        if self.broken_day and query.get("StudyDate") == self.broken_day:
            yield UNABLE, None
        elif len(films) > self.refuses_over:
            yield OUT_OF_RESOURCES, None
        else:
            for film in films * self.copies:
                known = {key: self.stated.get(key, film.get(key)) for key in query.dir()}
                yield PENDING, item(**{key: value for key, value in known.items() if value is not None})

    def get(self, event):
        if event.identifier["StudyInstanceUID"].VM > 1:
            self.lists += 1
            films = [film for film in self.films if film.StudyInstanceUID in event.identifier.StudyInstanceUID]
            films = films[self.of_a_list]
        else:
            films = self.matching(event.identifier)
        yield len(films)
        for film in films:
            yield (UNABLE, None) if film.PatientID in self.unsendable else (PENDING, film)


@pytest.fixture
def pacs(monkeypatch):
    monkeypatch.setattr("cxrflow.tasks.pacs.archive._PAUSES", ())
    pacs, entity = Quirky(), AE("QUIRKY")
    for model in (Find, Get):
        entity.add_supported_context(model)
    entity.add_supported_context(tiny(1).SOPClassUID, uid.ExplicitVRLittleEndian, scu_role=True, scp_role=True)
    handlers = [(evt.EVT_C_FIND, pacs.find), (evt.EVT_C_GET, pacs.get)]
    server = entity.start_server(("127.0.0.1", 0), block=False, evt_handlers=handlers)
    pacs.address = Pacs(url=f"dicom://QUIRKY@127.0.0.1:{server.server_address[1]}", rate=10_000)
    yield pacs
    server.shutdown()


def pull(site, pacs, days=1):
    with pulling(site.store, pacs.address) as run:
        run.days(DAY, DAY + dt.timedelta(days - 1))
    return run.summary


def remember(site, pacs):
    with pulling(site.store, pacs.address) as run:
        run.remember(pacs.address)


@pytest.mark.parametrize(
    "stated",
    [
        {},
        {"ModalitiesInStudy": ["SR", "DX"], "Modality": None, "BodyPartExamined": ""},
        {"ModalitiesInStudy": "DX SR"},
        {"ModalitiesInStudy": "PR/DX"},
    ],
)
def test_odd_return_keys_cost_no_film(site, pacs, inbox, stated):
    pacs.stated = stated
    assert (pull(site, pacs).is_complete, len(held(inbox)), pull(site, pacs).files) == (True, 1, 0)


def test_a_count_that_includes_a_rejected_film_fails_nothing_and_is_looked_at_again(site, pacs):
    pacs.stated = {"NumberOfStudyRelatedInstances": 2, "NumberOfSeriesRelatedInstances": 2}
    assert [(summary.is_complete, summary.files) for summary in (pull(site, pacs), pull(site, pacs))] == [(True, 1)] * 2


def test_a_series_that_lies_in_two_places_is_one_series(site, pacs):
    pacs.copies = 2
    summary = pull(site, pacs)
    assert (summary.is_complete, summary.files, pull(site, pacs).files) == (True, 1, 0)


@pytest.mark.parametrize("keyword", ["StudyInstanceUID", "SeriesInstanceUID"])
def test_what_is_listed_without_its_uid_is_not_called_out_of_the_cohort(site, pacs, keyword):
    pacs.stated = {keyword: None}
    summary = pull(site, pacs)
    assert (summary.failed, summary.out_of_cohort) == (1, 0)


def test_a_day_that_is_refused_as_too_busy_is_asked_for_in_parts(site, pacs, inbox):
    pacs.films, pacs.refuses_over = [tiny(n, StudyTime=f"{9 + n:02}3000") for n in range(4)], 2
    assert (pull(site, pacs).is_complete, len(held(inbox))) == (True, 4)


def test_a_day_that_cannot_be_listed_does_not_hide_the_next(site, pacs, inbox):
    pacs.films, pacs.broken_day = [tiny(1), tiny(2, StudyDate="20190315")], "20190314"
    summary = pull(site, pacs, days=2)
    assert (summary.unlisted, summary.fetched, "C001" in str(summary.problems)) == (1, 1, True)


@pytest.mark.parametrize("sent", [slice(0), slice(1)], ids=["none", "the first"])
def test_a_pacs_that_takes_no_list_of_studies_is_asked_for_each(site, pacs, inbox, sent):
    pacs.films, pacs.of_a_list = [tiny(n, StudyDate=f"201903{14 + n // 2}") for n in range(4)], sent
    summary = pull(site, pacs, days=2)
    assert (summary.fetched, summary.files, len(held(inbox)), pacs.lists) == (4, 4, 4, 1)


def test_one_study_of_a_list_fails_alone(site, pacs, inbox):
    pacs.films, pacs.of_a_list, pacs.unsendable = [tiny(n) for n in range(3)], slice(None), {"MRN00001"}
    summary = pull(site, pacs)
    assert (summary.fetched, summary.failed, len(held(inbox))) == (2, 1, 2)
    pacs.unsendable = set()
    assert pull(site, pacs).files == 1


def test_no_match_is_lost_when_pynetdicoms_thread_runs_late(site, pacs, monkeypatch):
    def let_it_run_first(*arguments, text=values.text):
        monkeypatch.setattr(values, "text", text)
        for thread in threading.enumerate():
            if isinstance(thread, Association) and thread.is_requestor:
                thread._reactor_checkpoint.set()
                time.sleep(0.2)
        return text(*arguments)

    pacs.films = [tiny(n) for n in range(3)]
    monkeypatch.setattr(values, "text", let_it_run_first)
    assert pull(site, pacs).fetched == 3


def test_studies_that_always_fail_do_not_hide_later_ones(site, pacs, inbox, monkeypatch):
    monkeypatch.setattr("cxrflow.tasks.pacs.fetcher._MOST_FAILURES_IN_A_ROW", 2)
    pacs.unsendable = {"MRN00001", "MRN00002"}
    assert pull(site, pacs).failed == 1
    pacs.films += [tiny(2), tiny(3)]
    summary = pull(site, pacs)
    assert (summary.failed, summary.fetched) == (2, 1)


def test_remembering_a_new_address_skips_none_of_the_nights_that_failed(site, pacs, calendar):
    remember(site, pacs)
    calendar.today += dt.timedelta(9)
    remember(site, pacs)
    assert pull_recent(site.store)["files"] == 1


def test_a_night_does_not_wait_for_a_pull_of_the_whole_archive(site, pacs, inbox):
    remember(site, pacs)
    with FileLock(inbox.folder.parent / "pull.lock"), pytest.raises(CxrflowError, match="Another pull"):
        pull_recent(site.store)
