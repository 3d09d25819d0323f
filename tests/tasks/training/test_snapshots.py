import pyarrow.parquet as pq
import pytest

from cxrflow.models import manifest
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.records import Patient
from cxrflow.tasks.store import erasure
from cxrflow.tasks.store.erasure import forget
from cxrflow.tasks.store.trace import trace_accessions
from cxrflow.tasks.training.registry import find_version
from cxrflow.tasks.training.snapshots import load_manifest, snapshot_names, snapshot_path, take_snapshot
from cxrflow.tasks.training.tracking import connected
from cxrflow.tasks.training.train import train_model
from support.planted import tiny_changes
from support.site import report


def patient_of(site, image_id):
    exams = trace_accessions(site.store, [f"ACC{seed:05}" for seed in range(60)])
    return next(Patient(exam["accession"].replace("ACC", "MRN")) for exam in exams if image_id in exam["image_ids"])


def test_an_unchanged_store_gives_the_same_snapshot(hospital):
    assert take_snapshot(hospital.store, "positive") == hospital.first.snapshot


def test_a_run_is_repeated_after_later_ingests_and_rewritten_shards(hospital):
    first, shards = hospital.first, set(hospital.store.shards.iterdir())
    hospital.film(100)
    hospital.table("more.csv", report(100))
    hospital.ingest()
    assert take_snapshot(hospital.store, "positive") != first.snapshot
    # Erasing a test patient rewrites a shard, and leaves the training and validation films as they were.
    image = hospital.column("SELECT image_id FROM images JOIN exams USING (exam_id) WHERE split = 'test' ORDER BY 1")[0]
    assert forget(hospital.store, [patient_of(hospital, image)]).models == []
    assert shards - set(hospital.store.shards.iterdir())
    again = train_model(
        hospital.store, "conaf", preset="small", overrides=tiny_changes("conaf"), snapshot=first.snapshot
    )
    weights = [path.read_bytes() for path in hospital.store.mlflow_artifacts.rglob("weights.safetensors")]
    assert len(weights) == 2
    assert weights[0] == weights[1]
    assert again.metrics["test_films"] == first.metrics["test_films"] - 1


def test_forget_clears_snapshots_and_mlflow_marks_the_model_and_a_repeat_says_what_is_missing(hospital, capsys):
    pictured = next(hospital.store.mlflow_artifacts.rglob("films/*.png"))
    trained_on = hospital.column("SELECT image_id FROM images JOIN exams USING (exam_id) WHERE split = 'train'")[0]
    erased = forget(hospital.store, [patient_of(hospital, image) for image in (pictured.stem, trained_on)])
    assert (erased.snapshots, erased.artifacts, erased.models) == (1, 3, ["models:/conaf-lesion-vs-all/1"])
    assert not pictured.exists()
    assert list(pictured.parent.iterdir())
    for path in hospital.store.root.rglob("*.parquet"):
        assert not {pictured.stem, trained_on} & set(pq.read_table(path)["image_id"].to_pylist()), path
    with connected(hospital.store) as client:
        assert find_version(client, "conaf-lesion-vs-all").tags["cxrflow.trained_on_erased_films"] == "true"
    assert len(load_manifest(hospital.store, hospital.first.snapshot)) == 58
    assert "2 films were erased" in capsys.readouterr().err


def test_no_snapshot_is_taken_from_a_database_that_still_has_an_erased_patient(hospital, monkeypatch):
    def killed(*_):
        raise KeyboardInterrupt

    (image,) = hospital.trace(1)["image_ids"]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(erasure, "publish", killed)
        forget(hospital.store, [Patient("MRN00001")])
    snapshot_path(hospital.store, hospital.first.snapshot).unlink()
    with pytest.raises(CxrflowError, match="An erasure was interrupted"):
        take_snapshot(hospital.store, "positive")
    assert snapshot_names(hospital.store) == []
    forget(hospital.store, [Patient("MRN00001")])
    films = load_manifest(hospital.store, take_snapshot(hospital.store, "positive"))["image_id"].to_pylist()
    assert len(films) == 59 and image not in films


def test_a_patient_who_is_erased_while_a_snapshot_is_taken_is_in_none(hospital, monkeypatch):
    def with_catalogue(*arguments):
        monkeypatch.setattr(manifest, "with_catalogue", original)
        forget(hospital.store, [Patient("MRN00001")])
        return original(*arguments)

    (image,), original = hospital.trace(1)["image_ids"], manifest.with_catalogue
    snapshot_path(hospital.store, hospital.first.snapshot).unlink()
    monkeypatch.setattr(manifest, "with_catalogue", with_catalogue)
    name = take_snapshot(hospital.store, "positive")
    assert snapshot_names(hospital.store) == [name]
    assert image not in pq.read_table(snapshot_path(hospital.store, name))["image_id"].to_pylist()


@pytest.mark.parametrize(
    ("uncertain", "column"), [("positive", "labels"), ("ignore", "ignored_labels"), ("negative", None)]
)
def test_the_setting_decides_what_an_uncertain_label_is(hospital, uncertain, column):
    hospital.film(100)
    hospital.table("more.csv", report(100, "Possible pneumothorax."))
    hospital.ingest()
    films = load_manifest(hospital.store, take_snapshot(hospital.store, uncertain)).to_pylist()
    (image,) = hospital.trace(100)["image_ids"]
    (film,) = [film for film in films if film["image_id"] == image]
    assert [name for name in ("labels", "ignored_labels") if film[name]] == ([column] if column else [])


@pytest.mark.parametrize("name", ["0123456789abcdef", "../labels", "latest"])
def test_an_unknown_snapshot_is_a_message(trained_site, name):
    with pytest.raises(CxrflowError, match="no snapshot of that name"):
        load_manifest(trained_site.store, name)
