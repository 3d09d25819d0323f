"""What becomes of a review when the rules, the catalogue, the film, the report or the patient's consent changes."""

from unittest.mock import Mock

import pytest

from cxrflow.tasks.corrections.export import export_sample
from cxrflow.tasks.corrections.sampling import Sample
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.labels.catalogue import BUILT_IN
from cxrflow.tasks.records import Patient
from cxrflow.tasks.store.erasure import forget
from cxrflow.tasks.store.relabel import relabel
from cxrflow.tasks.store.workspace import prepare_store
from support.reviewing import read_csv
from support.site import CLEAR, EFFUSION, NODULE, report

SETTINGS = {"privacy": {"mask_burned_in_text": False}, "cohort": {"check_pixels": False}}
LESION = {"class": "lesion", "boxes": "100 120 30 20"}
DRAWN = "SELECT x, y, width, height FROM boxes WHERE corrected"


def signed(day):
    return {"Status": "final", "Report Date": f"2019-03-{day} 10:00"}


def test_a_review_outlives_other_rules_and_another_catalogue(hospital, review, shown):
    review({5: {"labels": "Small nodule"}, 3: {"checked": "yes"}})
    before = shown(5), shown(3)
    kept = [line for line in BUILT_IN.read_text().splitlines() if "concept=nodule" not in line]
    new = ["901\tmass_nodule\tlaterality=right", "902\tmass_nodule\tsize=small", "903\tpneumonia\thedge=possible"]
    (hospital.store.root / "own.tsv").write_text("\n".join(kept + new))
    hospital.configure(**SETTINGS, labels={"catalogue": "own.tsv"})
    relabel(hospital.store)
    # The small nodule gives one new label. The review does not deny the other, so the labeler decides it.
    assert shown(5)[3] == {"mass_nodule", "mass_nodule|small", "mass_nodule|right"}
    with pytest.raises(CxrflowError, match="the catalogue has changed"):
        review({1: {"checked": "yes"}})
    hospital.configure(**SETTINGS)
    relabel(hospital.store)
    assert (shown(5), shown(3)) == before


def test_an_amended_report_ends_its_review_but_not_its_boxes(hospital, review, shown):
    confirmed = {seed: {"checked": "x"} for seed in (8, 22, 23, 24)}
    review({1: LESION, 3: {"class": "normal"}, 5: {"class": "others"}, 7: LESION | {"boxes": ""}} | confirmed)
    hospital.table(
        "later.csv",
        report(1, "A small hiatus hernia.", Status="addendum"),
        report(3, "Clear.", Status="preliminary"),
        report(5, NODULE, **signed(15)),
        report(8, CLEAR, Status="withdrawn"),
        report(9, EFFUSION, Status="corrected"),
        report(22, CLEAR.replace(" ", "\n", 1), Status="corrected"),
        report(23, NODULE, **signed(17)),  # The first wording comes back.
        report(24, EFFUSION, **signed(14)),  # An older one comes late.
    )
    hospital.ingest()
    statuses = dict(hospital.rows("SELECT exam_id, status FROM reviews"))
    assert {seed: statuses[own] for seed, own in hospital.ids.items() if own in statuses} == {
        1: "report_amended", 3: "standing", 5: "standing", 7: "standing", 8: "report_withdrawn",
        22: "standing", 23: "report_amended", 24: "standing",
    }  # fmt: skip
    assert (shown(1)[0], shown(1)[2], shown(3)[0]) == ("others", None, "normal")
    assert hospital.rows(DRAWN) == [(100, 120, 30, 20)]

    export_sample(hospital.store, hospital.folder / "again.csv", Sample("amended"))
    again = {row["exam_id"] for row in read_csv(hospital.folder / "again.csv")}
    assert again == {f"exam-{hospital.ids[seed]}" for seed in (1, 23)}
    late = {9: {"checked": "yes"}, 10: {"checked": "yes"}}
    with pytest.raises(CxrflowError, match="the report has changed since the export"):
        review(late)
    result = review(late, skip_outdated=True)
    assert (result.exams, len(result.outdated_rows), shown(9)[2], shown(10)[2]) == (1, 1, None, "checked")


def test_a_review_does_not_vouch_for_a_report_that_a_stopped_ingest_brought(hospital, review, shown, monkeypatch):
    hospital.table("later.csv", report(1, NODULE, Status="corrected"))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("cxrflow.tasks.ingest.finish.publish", Mock(side_effect=KeyboardInterrupt))
        hospital.ingest()
    review({1: {"checked": "yes"}, 7: {"checked": "yes"}})
    assert (shown(1)[0], shown(1)[2], shown(7)[2]) == ("lesion", None, "checked")


def test_a_review_outlives_a_rendering_and_a_late_film_whose_name_is_scrubbed(hospital, review, shown):
    early = {40: "A hernia. The porter waited.", 41: "A hernia."}
    hospital.table("early.csv", *(report(seed, text, StudyUID=f"2.25.70{seed}") for seed, text in early.items()))
    hospital.ingest()
    export_sample(hospital.store, path := hospital.folder / "one.csv", Sample("random"), pictures=False)
    hospital.sheet, hospital.ids = path, hospital.ids | {seed: hospital.trace(seed)["exam_id"] for seed in early}
    review({1: LESION, 40: {"add_label": "Scoliosis"}})
    pixels = hospital.pixels()
    assert hospital.holds("The porter")

    hospital.film(40, AccessionNumber=None, PatientName="Porter^Ann")
    hospital.film(41, AccessionNumber=None)
    hospital.configure(**SETTINGS, render={"window": "percentiles"})
    hospital.ingest()
    assert not hospital.holds("The porter")
    assert not pixels.items() & hospital.pixels().items()
    review({41: {"add_label": "Scoliosis"}})  # Its sheet was out while its film came.
    for seed in early:
        earlier, hospital.ids[seed] = hospital.ids[seed], hospital.trace(seed)["exam_id"]
        assert earlier != hospital.ids[seed]
        assert shown(seed)[2:] == ("corrected", {"hernia", "scoliosis"})
    assert hospital.rows(DRAWN) == [(100, 120, 30, 20)]


def test_forget_and_the_opt_out_list_erase_only_their_patients_reviews_and_name_the_sheets(hospital, review, shown):
    review({1: LESION, 5: LESION, 6: {"class": "normal"}, 7: LESION, 9: {"class": "lesion"}})
    sheet = export_sample(hospital.store, hospital.folder / "out.xlsx", Sample("random", labels=["cardiomegaly"]))
    gone = [own for seed in (1, 5, 6) for own in (hospital.ids[seed], *hospital.trace(seed)["image_ids"])]
    # A stranger's report carries exam 7's accession number, and exam 9's is sent again after a merge.
    hospital.table("later.csv", report(7, EFFUSION, MRN="MRN00050"), report(9, MRN="MRN00008"))
    hospital.table("merges.csv", {"old_mrn": "MRN00009", "new_mrn": "MRN00008"})
    (prepare_store(hospital.store) / "opt-out.txt").write_text("MRN00005\n")
    hospital.ingest()
    assert hospital.value("SELECT count(*) - count(DISTINCT patient_id) FROM exams") == 1

    erased = forget(hospital.store, [Patient(f"MRN{seed:05}") for seed in (1, 4, 6, 50)])
    assert {str(sheet.file), str(sheet.folder)} <= set(erased.handouts)
    assert not any(map(hospital.holds, gone))
    assert (shown(7)[0], shown(9)[0], hospital.rows(DRAWN)) == ("lesion", "lesion", [(100, 120, 30, 20)])
    with pytest.raises(CxrflowError, match="it was erased"):
        review({1: LESION})
