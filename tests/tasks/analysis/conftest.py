import shutil
from copy import copy

import pytest

from cxrflow.tasks.store.layout import Store
from support.site import Site, report

FIRST = {"PatientID": "MRN00001"}
MAN = {"PatientSex": "M", "PatientBirthDate": "19400101", "Manufacturer": "Philips", "ViewPosition": None}


@pytest.fixture(scope="session")
def archive(tmp_path_factory):
    """Two nights. One patient has exams 1 to 3; 7 has no report, and 8 and 9 have no film."""
    site = Site(tmp_path_factory.mktemp("archive"))
    site.configure(privacy={"mask_burned_in_text": False})
    site.film(1, StudyDate="20190101", **FIRST)
    site.film(2, StudyDate="20190302", **FIRST)
    site.film(4, **MAN)
    site.film(4, "pacs/side", lateral=True, **MAN | {"ViewPosition": "LL"})
    site.table(
        "one.csv",
        report(1, "The lungs are clear. No pleural effusion. No pneumothorax."),
        report(2, "FINDINGS: Heart size is normal. There is a 1.4 cm nodule in the\nright upper lobe. No pneumothorax.")
        | {"MRN": "MRN00001"},
        report(4, "Left pneumothorax. No right pneumothorax. Small left pleural effusion."),
    )
    site.table("boxes.csv", {"sop_instance_uid": "2.25.7002.1.1", "x": 40, "y": 40, "width": 12, "height": 12})
    site.ingest()
    site.film(3, StudyDate="20200601", **FIRST)
    for seed in (5, 6, 7):
        site.film(seed, **MAN)
    (site.export / "pacs/cut").write_bytes(site.film(10, "pacs/cut").read_bytes()[:5000])
    shutil.copy(site.export / "pacs/IM1", site.export / "pacs/again")
    site.table(
        "two.csv",
        report(3, "Cardiomegaly. Bilateral pleural effusions.", MRN="MRN00001"),
        report(5, "Possible pneumonia. No pneumothorax."),
        report(6, "No change."),
        report(8, "The endotracheal tube tip is in the right main bronchus."),
        report(9, "Lungs clear."),
    )
    site.ingest()
    site.exam = {seed: site.trace(seed)["exam_id"] for seed in range(1, 10)}
    return site


@pytest.fixture
def archive_copy(archive, tmp_path):
    site = copy(archive)
    site.store = Store(shutil.copytree(site.store.root, tmp_path / "it's a copy", symlinks=True))
    return site
