import getpass
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import mlflow
import numpy as np
import pyarrow.parquet as pq
import pytest

from cxrflow.models.loader import ShardDataset
from cxrflow.models.manifest import Films
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.training import train as training
from cxrflow.tasks.training.errors import NotEnoughData
from cxrflow.tasks.training.evaluate import evaluate_model
from cxrflow.tasks.training.published import side_by_side
from cxrflow.tasks.training.registry import challenge, find_version, load_version
from cxrflow.tasks.training.snapshots import load_manifest
from cxrflow.tasks.training.tracking import connected, local_uri
from support.planted import tiny_changes
from support.site import report

NAME = "conaf-lesion-vs-all"


def train(site, model="conaf", changes=None, **options):
    return training.train_model(
        site.store, model, preset="small", overrides=tiny_changes(model, **changes or {}), **options
    )


def films_of(site, split):
    manifest = load_manifest(site.store, site.first.snapshot)
    return ShardDataset(site.store.root, Films.select(manifest, "lesion-vs-all", split))


def artifacts_of(site, run_id):
    return site.store.mlflow_artifacts / "cxrflow" / run_id / "artifacts"


def test_the_run_has_its_settings_epochs_scores_tables_and_pictures(trained_site):
    first = trained_site.first
    with connected(trained_site.store) as client:
        run, losses = client.get_run(first.run_id), client.get_metric_history(first.run_id, "train_loss")
    assert run.info.status == "FINISHED"
    assert {"preset": "small", "snapshot": first.snapshot, "sigma": "0.25"}.items() <= run.data.params.items()
    assert [loss.step for loss in losses] == [1, 2]
    wanted = {"test_auc", "test_auc_low", "test_f1", "test_box_sensitivity", "test_box_precision", "test_froc"}
    assert wanted <= first.metrics.keys() & run.data.metrics.keys()
    folder = artifacts_of(trained_site, first.run_id)
    charts = {"roc", "froc", "calibration", "overlap", "subgroups", "lesion_sizes"}
    assert {path.stem for path in folder.glob("charts/*.png")} == charts
    assert {path.stem for path in folder.glob("tables/*.csv")} == charts | {"summary"}
    assert list(folder.glob("films/*.png"))
    (row,) = side_by_side([first])["Pesce et al. 2019, table 3: localisation"]
    assert row["sensitivity"] == {"ours": first.metrics["test_box_sensitivity"], "paper": 0.65}


def test_mlflow_holds_no_user_name_no_absolute_path_and_no_pickle(trained_site):
    store = trained_site.store
    with closing(sqlite3.connect(store.mlflow_database)) as database:
        rows = "\n".join(line for line in database.iterdump() if line.startswith("INSERT"))
    files = [path for path in store.mlflow_artifacts.rglob("*") if path.is_file()]
    texts = [path.read_text() for path in files if path.suffix in ("", ".json", ".yaml", ".txt", ".csv")]
    for text in (rows, *texts):
        assert not re.search(rf"\b{re.escape(getpass.getuser())}\b|(^|['\" ]|file://)/\w", text)
    assert {path.suffix for path in files} <= {"", ".json", ".yaml", ".txt", ".csv", ".png", ".parquet", ".safetensors"}


def test_a_copied_stores_model_gives_its_logged_scores_at_any_batch_size(hospital, monkeypatch):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", local_uri(hospital.store))
    model, test = mlflow.pyfunc.load_model(f"models:/{NAME}@champion"), films_of(hospital, "test")
    pixels = test.batch(range(len(test)))["pixels"].numpy()
    logged = pq.read_table(artifacts_of(hospital, hospital.first.run_id) / "predictions.parquet")["lesion"].to_numpy()
    for films in ([], [1], np.arange(19) % len(test)):
        predicted = model.predict(pixels[films])
        np.testing.assert_allclose(predicted["score"], logged[films], atol=1e-5)
    assert list(predicted) == ["score", "lesion", "boxes"]


def test_an_equal_version_does_not_become_champion_and_each_task_has_its_own(hospital):
    again = train(hospital)
    assert again.metrics == hospital.first.metrics
    assert (hospital.first.champion, again.version, again.champion) == (True, 2, False)
    other = train(hospital, task="lesion-vs-normal")
    assert (other.registered_name, other.version, other.champion) == ("conaf-lesion-vs-normal", 1, True)


@pytest.mark.parametrize(("sign", "champion"), [(1, "2"), (-1, "1")], ids=["better", "worse"])
def test_a_version_must_beat_the_champion_on_the_same_validation_films(hospital, sign, champion):
    validation = films_of(hospital, "validation")
    assert 0 < hospital.first.metrics["validation_auc"] < 1
    with connected(hospital.store) as client:
        holder = find_version(client, NAME)
        version = client.create_model_version(NAME, holder.source, holder.run_id)
        challenge(client, version, load_version(client, holder), validation, sign * validation.films.labels())
        assert str(find_version(client, NAME).version) == champion


def test_the_same_command_resumes_an_interrupted_run_on_its_snapshot(hospital, monkeypatch, capsys):
    steps = []

    def stepped(_log, step, _steps):
        steps.append(step)
        if steps == [1, 2, 3]:
            raise KeyboardInterrupt

    monkeypatch.setattr(training._Log, "stepped", stepped)
    with pytest.raises(KeyboardInterrupt):
        train(hospital, changes={"checkpoint_seconds": 0})
    hospital.film(100)
    hospital.table("more.csv", report(100))
    hospital.ingest()
    resumed = train(hospital, changes={"checkpoint_seconds": 0})
    assert steps == [1, 2, 3, 4]
    assert f"Resuming run {resumed.run_id}" in capsys.readouterr().err
    assert (resumed.snapshot, resumed.metrics) == (hospital.first.snapshot, hospital.first.metrics)
    assert not list(hospital.store.root.rglob("checkpoint.pt"))


def test_a_model_is_scored_on_another_store_as_it_was_in_training(hospital, trained_site):
    hospital.store.mlflow_database.unlink()
    shutil.rmtree(hospital.store.mlflow_artifacts)
    with pytest.raises(CxrflowError, match="--from-store"):
        evaluate_model(hospital.store, "conaf")
    result = evaluate_model(hospital.store, "conaf", registry=trained_site.store)
    assert result.metrics == {name: value for name, value in trained_site.first.metrics.items() if "test_" in name}
    assert (artifacts_of(hospital, result.run_id) / "charts/roc.png").exists()


@pytest.mark.parametrize("reference", ["ramaf", "conaf/9", "conaf@nobody"])
def test_an_unknown_model_is_answered_with_the_known_ones(hospital, reference):
    with pytest.raises(CxrflowError, match=f"registered models are: {NAME}"):
        evaluate_model(hospital.store, reference)


def test_checked_films_need_a_review_and_todays_labels(hospital, trained_site):
    with pytest.raises(CxrflowError, match="cxrflow review export"):
        evaluate_model(hospital.store, "conaf", checked=True)
    with pytest.raises(CxrflowError, match="takes no --snapshot"):
        evaluate_model(hospital.store, "conaf", checked=True, snapshot=trained_site.first.snapshot)


def test_a_damaged_database_is_a_message(hospital):
    hospital.store.mlflow_database.write_bytes(b"not a database" * 1000)
    with pytest.raises(CxrflowError, match=r"mlflow\.db cannot be used: file is not a database"):
        evaluate_model(hospital.store, "conaf")


def test_too_little_data_leaves_no_run(site):
    site.table("ris.csv", report(1))
    site.ingest()
    with pytest.raises(NotEnoughData, match="0 labelled films"):
        train(site)
    with connected(site.store) as client:
        assert not client.search_runs([experiment.experiment_id for experiment in client.search_experiments()])


def test_without_its_weights_the_fine_grained_net_stops_and_says_how_to_get_them(hospital):
    hospital.configure(train={"weights_folder": "weights"})
    with pytest.raises(CxrflowError, match=r"hf download timm/resnet18\.a1_in1k"):
        train(hospital, "finegrained", {"pretrained": True, "backbones": ["resnet18.a1_in1k"]})


# A thread of Gloo's that outlives Python aborts its process, but only now and then.
FAIL_IF_GLOO_STILL_RUNS = """
import atexit, os, pathlib

@atexit.register
def check():
    if any("gloo" in name.read_text() for name in pathlib.Path("/proc/self/task").glob("*/comm")):
        os._exit(99)
"""


def test_two_processes_under_torchrun_make_one_run(hospital, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(FAIL_IF_GLOO_STILL_RUNS)
    environment = os.environ | {"GLOO_SOCKET_IFNAME": "lo", "PYTHONPATH": str(tmp_path)}
    changes = [f"--set={name}={json.dumps(value)}" for name, value in tiny_changes("ramaf").items()]
    ran = subprocess.run(
        [sys.executable, "-m", "torch.distributed.run", "--standalone", "--local-addr=127.0.0.1", "--nproc-per-node=2",
         "-m", "cxrflow.cli", "train", "ramaf", "--store", hospital.store.root, "--preset=small", "--json", *changes],
        capture_output=True, text=True, env=environment, timeout=900,
    )  # fmt: skip
    assert ran.returncode == 0, ran.stderr
    result = json.loads(ran.stdout)
    assert (result["version"], result["metrics"]["test_films"]) == (1, hospital.first.metrics["test_films"])
    with connected(hospital.store) as client:
        assert client.get_run(result["run_id"]).data.params["processes"] == "2"
