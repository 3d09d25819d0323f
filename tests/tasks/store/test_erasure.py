import shutil

import pytest

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.records import Patient
from cxrflow.tasks.store.erasure import forget
from cxrflow.tasks.store.trace import trace_left_out
from cxrflow.tasks.store.workspace import prepare_store
from support.site import NODULE, report

PECULIAR = "Bilateral pneumatoceles beside an azygos fissure."


def test_forget_leaves_nothing_of_a_patient_and_all_of_the_others(site):
    site.film(1)
    site.film(1, "pacs/side", lateral=True)
    site.film(2)
    site.table("ris.csv", {"Accession": "ACC00001", "Report": PECULIAR}, report(2, NODULE))
    site.table("boxes.csv", {"sop_instance_uid": "2.25.7001.1.1", "x": 1, "y": 1, "width": 9, "height": 9})
    site.ingest()
    gone, other, pixels = site.trace(1), site.trace(2), site.pixels()
    assert site.holds(gone["exam_id"])

    erased = forget(site.store, [Patient("mrn00001")])
    assert (erased.exams, erased.films) == (1, 1)
    assert site.pixels() == {other["image_ids"][0]: pixels[other["image_ids"][0]]}
    assert not any(map(site.holds, [gone["exam_id"], *gone["image_ids"], "azygos fissure."]))
    assert (site.rows("FROM boxes"), site.trace(2)) == ([], other)

    after = site.content()
    shutil.copytree(site.export, site.folder / "sent again")
    site.film(3, PatientID="MRN00001")
    site.ingest(site.export, site.folder / "sent again")
    assert site.content() == after
    assert not site.holds(gone["exam_id"])
    assert {item["path"] for item in trace_left_out(site.store, "opted_out")} <= {
        None, str(site.folder / "sent again/ris.csv"),
    }  # fmt: skip


def test_forget_follows_merged_ids(site):
    site.table("ris.csv", report(1), report(2), report(3))
    site.table("merges.csv", {"Old MRN": "MRN00001", "New MRN": "MRN00002"})
    site.ingest()
    assert forget(site.store, [Patient("MRN00001")]).exams == 2
    site.table("later.csv", report(4, MRN="MRN00002"))
    site.ingest()
    assert site.column("SELECT exam_id FROM exams") == [site.trace(3)["exam_id"]]


def test_forget_asks_which_issuer_is_meant(site):
    site.table("ris.csv", report(1, MRN="5", Issuer="NORTH"), report(2, MRN="5", Issuer="SOUTH"))
    site.ingest()
    with pytest.raises(CxrflowError, match="--issuer"):
        forget(site.store, [Patient("5")])
    forget(site.store, [Patient("5", "north")])
    assert site.column("SELECT exam_id FROM exams") == [site.trace(2)["exam_id"]]


@pytest.mark.parametrize(
    "listed",
    [b"MRN00001\r\nMRN00003\r\n", b"Name;MRN\nA B;MRN00001\n\nC D;MRN00003\n", "MRN00001\nMRN00003".encode("utf-16")],
    ids=["lines", "table", "utf-16"],
)
def test_an_opt_out_list_erases_and_keeps_out(site, listed):
    site.table("one.csv", report(1), report(2))
    site.ingest()
    (prepare_store(site.store) / "opt-out.csv").write_bytes(listed)
    site.table("two.csv", report(3))
    assert site.ingest().erased.exams == 1
    assert site.column("SELECT exam_id FROM exams") == [site.trace(2)["exam_id"]]


@pytest.mark.parametrize(("listed", "left"), [("MRN\n771\n", 1), ("771\n000772\n", 1), ("771\n000779\n", 2)])
def test_a_list_that_may_have_lost_its_leading_zeros_still_erases(site, listed, left):
    site.table("ris.csv", report(1, MRN="000771"), report(2, MRN="000772"))
    (prepare_store(site.store) / "opt-out.csv").write_text(listed)
    site.ingest()
    assert site.value("SELECT count(*) FROM exams") == left


def test_a_film_that_is_corrected_to_a_forgotten_patient_leaves_the_store(site):
    site.film(1)
    site.film(2)
    site.ingest()
    forget(site.store, [Patient("MRN00099")])
    site.film(1, PatientID="MRN00099")
    site.ingest()
    assert list(site.pixels()) == site.column("SELECT image_id FROM images") == site.trace(2)["image_ids"]
