import numpy as np
import pytest

from cxrflow.tasks.demo.phantom import draw_phantom
from cxrflow.tasks.training.train import train_model
from support.planted import tiny_changes
from support.reviewing import copied
from support.site import CLEAR, EFFUSION, NODULE, Site, report

EXAMS = 60


@pytest.fixture(scope="session")
def fixed_key(tmp_path_factory):
    """The key decides the split."""
    path = tmp_path_factory.mktemp("keys") / "key"
    path.write_text("a key that is only for the training tests")
    return path


@pytest.fixture(scope="session")
def trained_site(tmp_path_factory, fixed_key):
    """A store with one version of CONAF, whose result is `first`."""
    site, reports, boxes = Site(tmp_path_factory.mktemp("hospital")), [], []
    site.configure(privacy={"mask_burned_in_text": False}, ingest={"films_per_shard": 16})
    for seed in range(EXAMS):
        text, findings = ((NODULE, ["nodule"]), (CLEAR, []), (NODULE, ["nodule"]), (EFFUSION, []))[seed % 4]
        phantom = draw_phantom(np.random.default_rng(seed), findings=findings)
        site.film(seed, pixels=np.rint(phantom.pixels * 4095).astype(np.uint16))
        reports.append(report(seed, text))
        for box in phantom.nodule_boxes:
            boxes.append(
                dict(
                    zip(
                        ("sop_instance_uid", "x", "y", "width", "height"),
                        (f"2.25.{7000 + seed}.1.1", *box),
                        strict=True,
                    )
                )
            )
    site.table("ris.csv", *reports)
    site.table("boxes.csv", *boxes)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CXRFLOW_KEY_FILE", str(fixed_key))
        site.ingest()
    site.first = train_model(site.store, "conaf", preset="small", overrides=tiny_changes("conaf"))
    return site


@pytest.fixture
def hospital(trained_site, fixed_key, tmp_path, monkeypatch):
    """A copy of it, in a folder whose name needs quoting, with an empty export."""
    return copied(trained_site, fixed_key, tmp_path, monkeypatch, name="St Ann's 100%")
