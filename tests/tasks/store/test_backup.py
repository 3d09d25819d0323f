"""Runs the commands of docs/backup.md."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from cxrflow.tasks.store.layout import Store
from cxrflow.tasks.training.tracking import connected
from support.site import cxrflow, report

PAGE = (Path(__file__).parents[3] / "docs/backup.md").read_text("utf-8")
BACK_UP, BACK_UP_MODELS, RESTORE = re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)

pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, ("flock", "rsync", "sqlite3"))), reason="needs flock, rsync and sqlite3"
)


@pytest.fixture
def shell(site, monkeypatch):
    for name in ("keys", "backup", "safe"):
        (site.folder / name).mkdir()
    monkeypatch.setenv("CXRFLOW_KEY_FILE", str(site.folder / "keys/key"))
    places = {"BACKUP": site.folder / "backup", "KEY_BACKUP": site.folder / "safe"}
    return lambda script: subprocess.run(
        ["sh", "-ec", script], env=os.environ | places | {"CXRFLOW_STORE": site.store.root}, check=True
    )


def test_a_restored_store_is_whole_and_grows_after_the_machine_is_lost(site, shell, monkeypatch):
    site.film(1)
    site.table("ris.csv", report(1))
    site.ingest()
    with connected(site.store) as client:
        client.create_registered_model("conaf")
    site.store.mlflow_artifacts.mkdir(exist_ok=True)
    before = site.content()
    shell(BACK_UP + BACK_UP_MODELS)
    shutil.rmtree(site.store.root)
    shutil.rmtree(site.folder / "keys")

    site.store = Store(site.folder / "restored")
    monkeypatch.setenv("CXRFLOW_KEY_FILE", str(site.folder / "safe/key"))
    shell(RESTORE)
    assert site.content() == before
    with connected(site.store) as client:
        assert [model.name for model in client.search_registered_models()] == ["conaf"]
    site.table("late.csv", report(2))
    summary = site.ingest()
    assert (summary.new_films, summary.new_reports) == (0, 1)


def test_a_patient_who_was_forgotten_after_the_backup_is_erased_again(site, shell):
    site.film(1)
    site.table("ris.csv", report(1), report(2))
    site.ingest()
    shell(BACK_UP)
    assert cxrflow("forget", "MRN00001", "--store", site.store.root).returncode == 0
    shell(RESTORE)
    assert site.value("SELECT count(*) FROM exams") == 2
    site.ingest()
    assert (site.value("SELECT count(*) FROM exams"), site.pixels()) == (1, {})
