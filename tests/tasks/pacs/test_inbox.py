import os
import time
from contextlib import closing

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from cxrflow.tasks.audit.search import audit_store
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.ingest.identities import Identities
from cxrflow.tasks.ingest.whole import ingest_exports
from cxrflow.tasks.pacs.register import Register
from cxrflow.tasks.records import Patient
from cxrflow.tasks.store.erasure import forget
from cxrflow.tasks.store.trace import trace_left_out
from support.dicom import chest, film, film_bytes, presentation_state
from support.pacs import deliver, held, structured_report
from support.site import CLEAR, NODULE, report


@pytest.fixture(autouse=True)
def without_ocr(site):
    site.configure(pacs={"audit_films": 0})


def ingest(site, **options):
    return ingest_exports(site.store, [], **options)


def age(path, days):
    os.utime(path, (then := time.time() - days * 86_400, then))


def test_stored_files_go_and_those_left_out_stay_for_their_time(site, inbox):
    deliver(site, film(seed=1), structured_report(1, NODULE), film(seed=1, lateral=True), film_bytes(seed=2)[:-999])
    assert ingest(site, dry_run=True).new_films == 1
    assert len(list(inbox.new.iterdir())) == 4
    for path in inbox.files():
        age(path, 15)  # Waiting for an ingest uses up none of a file's time.

    first = ingest(site)
    assert (first.inbox.audited, first.inbox.deleted, first.inbox.kept, first.inbox.leaks) == (4, 2, 2, [])
    assert (first.store["classes"], site.trace(1)["has_report"]) == ({"lesion": 1}, True)
    paths = {row["reason"]: row["path"] for row in trace_left_out(site.store)}
    assert (paths.keys(), set(paths.values())) == ({"lateral", "truncated"}, set(map(str, inbox.files())))
    assert not any(site.holds(text) for text in ("Quillfeather", "MRN00001", "inbox/"))

    quiet = ingest(site)
    assert (quiet.counts["files"], quiet.mostly_unreadable, quiet.inbox.audited, quiet.inbox.kept) == (0, False, 0, 2)

    with closing(Register(inbox.folder.parent)) as register:
        register.record([one._replace(first_passed=time.time() - 15 * 86_400) for one in register.all_passages()])
    (draft := inbox.new / ".abandoned.partial").touch()
    age(draft, 1)
    site.configure(pacs={"audit_films": 0}, cohort={"laterals": True})
    last = ingest(site)
    assert (last.new_films, last.inbox.deleted, last.inbox.expired) == (1, 1, 1)
    assert (inbox.files(), draft.exists()) == ([], False)
    with pytest.raises(CxrflowError, match="pull --again"):
        audit_store(site.store, [])


def test_a_correction_that_arrives_during_an_ingest_waits_for_the_next(site, inbox):
    def interfere(name, work):
        if name == "read DICOM":
            deliver(site, film(seed=1, PatientSex="M"), film(seed=2))
        return work()

    deliver(site, film(seed=1), film(seed=2))
    ingest(site, run_step=interfere)
    assert (site.column("SELECT sex FROM exams"), len(inbox.files())) == (["F", "F"], 2)
    summary = ingest(site)
    assert (sorted(site.column("SELECT sex FROM exams")), len(site.pixels()), inbox.files()) == (["F", "M"], 2, [])
    assert summary.counts["files_unchanged"] == 1


def test_a_repeated_uid_overwrites_no_other_patient_and_a_held_back_pair_is_kept(site, inbox):
    deliver(site, film(seed=1), film(seed=2, SOPInstanceUID=film(seed=1).SOPInstanceUID))
    deliver(site, film(seed=3), structured_report(3, CLEAR, PatientID="MRN00099"))
    ingest(site)
    assert set(site.reasons) == {"conflicting_film", "patient_mismatch"}
    assert {row["path"] for row in trace_left_out(site.store)} == set(map(str, inbox.files()))


@pytest.mark.parametrize("step", ["publish", "audit and clear the inbox"])
def test_nothing_goes_before_the_audit_and_the_next_ingest_finishes(site, inbox, step):
    def die(name, work):
        if name == step:
            raise KeyboardInterrupt
        return work()

    deliver(site, film(seed=1))
    with pytest.raises(KeyboardInterrupt):
        ingest(site, run_step=die)
    assert len(inbox.files()) == 1
    summary = ingest(site)
    assert (summary.store["films"], summary.inbox.audited, inbox.files()) == (1, 1, [])


def test_a_leak_in_a_report_keeps_the_files_that_it_concerns(site, inbox, monkeypatch):
    monkeypatch.setattr(Identities, "scrub", lambda self, text, *_: (text, ""))
    site.table("ris.csv", report(1, f"{CLEAR} Same ward as Zybrowski."), report(3))
    deliver(site, *(film(seed=n, PatientName=name) for n, name in enumerate(["Okonjo", "Zybrowski", "Vantongeren"], 1)))
    for _night in range(2):
        summary = site.ingest().inbox
        assert sorted(str(dataset.PatientName) for dataset in held(inbox).values()) == ["Okonjo", "Zybrowski"]
        assert (summary.failed_audit, {leak.kind for leak in summary.leaks}) == (2, {"name"})
    assert "Zybrowski" not in repr(summary) + (inbox.folder.parent / "inbox-audits.jsonl").read_text()
    assert not audit_store(site.store, [], most_films=0).passed


def test_clinical_words_in_a_header_raise_no_false_alarm(site, inbox):
    text = "There is a Hickman line. Radiographs can miss small nodules. Suggest MR chest, or the chest clinic."
    site.table("ris.csv", report(1, text), report(2, "Seen in the emergency department with a Thopaz drain."))
    site.configure(pacs={"audit_films": 0}, privacy={"keep_words": ["Thopaz"]})
    deliver(
        site,
        film(seed=1, PatientName="Hickman^Ada"),
        film(seed=2, PatientName="Thopaz^Ada"),
        film(seed=3, PatientName="Small^Ada", ReferringPhysicianName="CHEST^CLINIC"),
        film(seed=4, InstitutionName="Emergency Department"),
    )
    assert (site.ingest().inbox.leaks, inbox.files()) == ([], [])


def test_forgetting_does_not_make_every_waiting_film_a_suspect(site, inbox):
    deliver(site, film(seed=1), film(seed=2))
    assert forget(site.store, [Patient("MRN00001")]).inbox_files == 1
    summary = ingest(site).inbox
    assert (summary.deleted, summary.films_read) == (1, 0)


def test_forgetting_spares_a_file_that_has_since_been_given_to_another_patient(site, inbox):
    deliver(site, film(seed=1))
    ingest(site)
    deliver(site, film(seed=1, PatientID="MRN00077"))
    assert (forget(site.store, [Patient("MRN00001")]).inbox_files, len(inbox.files())) == (0, 1)


def test_a_name_on_a_film_keeps_its_file_until_it_is_masked(site, inbox):
    picture = Image.fromarray((chest(1) >> 4).astype(np.uint8))
    ImageDraw.Draw(picture).text((10, 8), "QUILLFEATHER ODALYS", 255, ImageFont.load_default(18))
    deliver(site, film(np.array(picture), seed=1))
    for audit_films, masking, failed in ((1, False, 1), (0, False, 1), (0, True, 0)):
        site.configure(pacs={"audit_films": audit_films}, privacy={"mask_burned_in_text": masking})
        summary = ingest(site).inbox
        assert (summary.films_read, summary.failed_audit, len(inbox.files())) == (1, failed, failed)


def test_forgetting_and_opting_out_reach_the_inbox(site, inbox):
    private = inbox.folder.parent
    deliver(site, film(seed=1), *(film(seed=seed, lateral=True) for seed in (1, 2, 3)))
    ingest(site)
    deliver(site, structured_report(1, NODULE), film(seed=4))
    forget(site.store, [Patient("MRN00001")])
    assert {dataset.PatientID for dataset in held(inbox).values()} == {"MRN00002", "MRN00003", "MRN00004"}

    (private / "opt-out.txt").write_text("MRN00002\nMRN00004\n")
    deliver(
        site,
        presentation_state(
            "2.25.7002.1.1", ("POLYLINE", [(9, 9), (50, 9), (50, 50), (9, 50), (9, 9)]), PatientID="MRN00002"
        ),
    )
    assert ingest(site).inbox.opted_out == 3
    assert [dataset.PatientID for dataset in held(inbox).values()] == ["MRN00003"]
    assert [f"2.25.{7000 + n}".encode() in (private / "pacs.db").read_bytes() for n in (1, 2, 3)] == [
        False,
        False,
        True,
    ]
