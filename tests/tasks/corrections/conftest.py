import pytest

from cxrflow.tasks.corrections.export import export_sample
from cxrflow.tasks.corrections.importing import import_sheet
from cxrflow.tasks.corrections.sampling import Sample
from support.dicom import chest
from support.reviewing import copied, read_csv, write_csv
from support.site import CLEAR, EFFUSION, NODULE, Site, report

# Exam 2 has two films and a box on the first, 4 a formula for a report, and 6 no film. The rest fill the splits,
# and 23 was signed twice.
TEXTS = {1: CLEAR, 2: NODULE, 3: f"{EFFUSION} Possible pneumonia.", 4: "=1+1 Cardiomegaly.", 5: NODULE, 6: EFFUSION}
TEXTS |= {seed: CLEAR if seed % 5 else EFFUSION for seed in range(7, 25)}


@pytest.fixture(scope="package")
def ingested(tmp_path_factory):
    key = tmp_path_factory.mktemp("keys") / "key"
    key.write_text("a key that is only for the tests of corrections")
    site = Site(tmp_path_factory.mktemp("hospital"))
    site.configure(privacy={"mask_burned_in_text": False}, cohort={"check_pixels": False})
    for seed in TEXTS.keys() - {6}:
        site.film(seed, pixels=chest(0, (896, 600)) + seed)
    site.film(2, "pacs/again", pixels=chest(1, (896, 600)), SOPInstanceUID="2.25.99")
    site.table("ris.csv", *(report(seed, text) for seed, text in TEXTS.items() if seed < 23))
    dated = ((23, NODULE, 15), (23, CLEAR, 16), (24, CLEAR, 16))
    site.table("dated.csv", *(report(seed, text, **{"Report Date": f"2019-03-{day}"}) for seed, text, day in dated))
    site.table("boxes.csv", {"sop_instance_uid": "2.25.7002.1.1", "x": 101, "y": 201, "width": 41, "height": 61})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CXRFLOW_KEY_FILE", str(key))
        site.ingest()
        site.ids = {seed: site.trace(seed)["exam_id"] for seed in TEXTS}
    site.sheet = site.folder / "all.csv"
    export_sample(site.store, site.sheet, Sample("random"), pictures=False)
    return site, key


@pytest.fixture
def hospital(ingested, tmp_path, monkeypatch):
    return copied(*ingested, tmp_path, monkeypatch)


@pytest.fixture
def review(hospital):
    """Imports the sheet of all exams after these changes to its rows, by seed. Of exam 2, to the row with the box."""

    def run(changes, **options):
        rows = read_csv(hospital.sheet)
        for seed, cells in changes.items():
            own = (row for row in rows if hospital.ids[seed] in row["exam_id"])
            min(own, key=lambda row: row["boxes"]).update(cells)
        return import_sheet(hospital.store, write_csv(hospital.folder / "back.csv", rows), **options)

    return run


@pytest.fixture
def shown(hospital):
    """An exam's published class, groups, marks and labels, with ? after an uncertain one."""

    def look(seed):
        own = f"WHERE exam_id = '{hospital.ids[seed]}'"
        ((report_class, groups, checked, corrected),) = hospital.rows(
            f"SELECT class, groups, checked, corrected FROM exam_labels {own}"
        )
        labels = hospital.column(
            f"SELECT label || if(uncertain, '?', '') FROM fine_labels JOIN label_catalogue USING (label_id) {own}"
        )
        assert len(labels) == len(set(labels))
        mark = "corrected" if corrected else "checked" if checked else None
        return report_class, groups, mark, set(labels)

    return look
