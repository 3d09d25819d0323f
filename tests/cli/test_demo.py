"""The whole pipeline, once, as a user runs it."""

import csv
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

from support.guarded import LOOPBACK
from support.site import cxrflow


def test_it_ingests_labels_and_trains_three_models(demo):
    ingest = demo.result["ingest"]
    assert {"child", "lateral", "truncated"} <= ingest["left_out"].keys()
    assert ingest["masked_films"] > 0
    assert {"lesion", "normal", "others"} <= ingest["store"]["classes"].keys()
    assert [trained["model"] for trained in demo.result["models"]] == ["conaf", "ramaf", "finegrained"]


def test_it_opens_no_connection_beyond_loopback(demo):
    hosts = set(demo.hosts.read_text().split())
    assert "127.0.0.1" in hosts
    assert hosts <= LOOPBACK


def test_no_identifier_is_in_the_store_the_output_prefect_or_temporary_files(demo):
    also = [part for name in ("output.log", "prefect", "tmp") for part in ("--also", demo.folder / name)]
    ran = cxrflow("audit", demo.export, "--store", demo.store, "--films", 6, "--json", *also)
    result = json.loads(ran.stdout)
    assert (result["leaks"], result["unsearched"], ran.returncode) == ([], [], 0)
    assert result["identifiers"]["name"] > 20


def test_audit_exits_non_zero_on_a_leak(demo):
    ran = cxrflow("audit", demo.export, "--store", demo.store, "--films", 0, "--also", demo.export / "ris.csv")
    assert ran.returncode == 1
    assert "of kind 'name' in ris.csv" in ran.stdout


def test_prefect_has_the_flows_and_their_tasks_and_not_the_exports_path(demo):
    with closing(sqlite3.connect(demo.folder / "prefect/prefect.db")) as database:
        flows = database.execute("SELECT state_type, parameters FROM flow_run").fetchall()
        tasks = database.execute("SELECT DISTINCT state_type FROM task_run").fetchall()
    assert [state for state, _ in flows] == ["COMPLETED"] * 5
    assert tasks == [("COMPLETED",)]
    assert not any(str(demo.export) in parameters for _, parameters in flows)


def test_the_models_load_and_predict_after_the_store_has_moved(demo):
    program = (
        "import sys, mlflow, numpy\n"
        "for uri in sys.argv[1:]:\n"
        "    mlflow.pyfunc.load_model(uri).predict(numpy.zeros((3, 448, 448), 'uint8'))\n"
        "    print('predicted')"
    )
    uris = [f"models:/{trained['registered_name']}/{trained['version']}" for trained in demo.result["models"]]
    settings = {"MLFLOW_TRACKING_URI": f"sqlite:///{demo.store}/mlflow.db", "MLFLOW_DISABLE_TELEMETRY": "true"}
    ran = subprocess.run(
        [sys.executable, "-c", program, *uris], capture_output=True, text=True, env=os.environ | settings
    )
    assert ran.stdout.split() == ["predicted"] * 3, ran.stderr


def test_forget_names_the_models_and_clears_the_snapshots(demo, tmp_path):
    store = shutil.copytree(demo.store, tmp_path / "store", symlinks=True)
    with (demo.export / "ris.csv").open(encoding="utf-8") as table:
        rows = list(csv.DictReader(table))[:12]
    traced = cxrflow("trace", "--store", store, *(row["Accession Number"] for row in rows)).stdout.splitlines()
    images = [image for line in traced for image in json.loads(line)["image_ids"]]
    erased = json.loads(cxrflow("forget", "--store", store, "--json", *(row["MRN"] for row in rows)).stdout)
    assert erased["films"] >= len(images) > 0
    assert len(erased["models"]) == 3
    for path in filter(os.path.isfile, store.rglob("*")):
        content = path.name.encode() + path.read_bytes()
        assert not any(image.encode() in content for image in images), path


def test_it_will_not_write_into_someone_elses_store(tmp_path):
    (tmp_path / "store").mkdir()
    ran = cxrflow("demo", tmp_path)
    assert (ran.returncode, "not the demo's" in ran.stderr) == (1, True)
