import numpy as np
import pytest

from cxrflow.tasks.demo.phantom import draw_phantom
from cxrflow.tasks.prediction.models import load_models
from cxrflow.tasks.training.train import train_model
from support.planted import tiny_changes
from support.reviewing import copied
from support.site import CLEAR, EFFUSION, NODULE, Site, report

EXAMS = 40


@pytest.fixture(scope="package")
def trained(tmp_path_factory):
    """A store of oblong films with two champions, and its key, which decides the split."""
    key = tmp_path_factory.mktemp("keys") / "key"
    key.write_text("a key that is only for the tests of prediction")
    site, reports, boxes = Site(tmp_path_factory.mktemp("hospital")), [], []
    site.configure(ingest={"films_per_shard": 16})
    for seed in range(EXAMS):
        text = (NODULE, CLEAR, NODULE, EFFUSION)[seed % 4]
        phantom = draw_phantom(np.random.default_rng(seed), shape=(560, 480), findings=["nodule"] * (text == NODULE))
        site.film(seed, pixels=np.rint(phantom.pixels * 4095).astype(np.uint16))
        reports.append(report(seed, text))
        names = ("sop_instance_uid", "x", "y", "width", "height")
        boxes += (dict(zip(names, (f"2.25.{7000 + seed}.1.1", *box), strict=True)) for box in phantom.nodule_boxes)
    site.table("ris.csv", *reports)
    site.table("boxes.csv", *boxes)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CXRFLOW_KEY_FILE", str(key))
        site.ingest()
    site.films = site.export / "pacs"
    for model in ("conaf", "finegrained"):
        train_model(site.store, model, preset="small", overrides=tiny_changes(model))
    return site, key


@pytest.fixture
def hospital(trained, tmp_path, monkeypatch):
    return copied(*trained, tmp_path, monkeypatch)


@pytest.fixture
def conaf(hospital):
    """It calls a lesion on every film."""
    (scorer,) = load_models(hospital.store, ["conaf"])
    scorer.model.card.thresholds[0] = 1e-6
    return scorer
