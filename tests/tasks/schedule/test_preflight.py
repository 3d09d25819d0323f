import subprocess
import sys

import pytest

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.schedule.preflight import check_worker, claimed_service
from cxrflow.tasks.store.workspace import prepare_store

_SERVE_WITHOUT_PREFECT = "import sys; sys.modules['prefect'] = None; from cxrflow.cli.main import main; main()"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["export", "--cron", "nightly"], "--cron: give minute"),
        (["gone"], "The export does not exist"),
        (["export"], "Another `cxrflow serve`"),
        (["--worker", "prefect-gpu"], "--worker: a work pool's name"),
    ],
)
def test_a_wrong_call_is_refused_before_prefect_is_loaded(site, arguments, message):
    command = [sys.executable, "-c", _SERVE_WITHOUT_PREFECT, "serve", *arguments, "--store", "store"]
    with claimed_service(site.store, [site.export], {}):
        ran = subprocess.run(command, cwd=site.folder, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.startswith(f"Error: {message}")) == (1, True), ran.stderr


@pytest.mark.parametrize("uri", ["sqlite:///mlflow.db", "sqlite:////data/mlflow.db", "postgresql://u:secret@db/x", "a"])
def test_an_mlflow_that_would_keep_models_in_the_working_folder_is_refused(site, monkeypatch, uri):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri)
    with pytest.raises(CxrflowError, match="would lose its models"), claimed_service(site.store, [site.export], {}):
        pass
    with pytest.raises(CxrflowError, match="would lose its models") as refusal:
        check_worker("gpu")
    assert "secret" not in str(refusal.value)


@pytest.mark.parametrize("uri", ["https://mlflow.example.org", "sqlite:///{database}"])
def test_a_server_and_a_stores_own_database_are_taken(site, monkeypatch, uri):
    prepare_store(site.store)
    monkeypatch.setenv("MLFLOW_TRACKING_URI", uri.format(database=site.store.mlflow_database))
    with claimed_service(site.store, [site.export], {"timezone": "Asia/Tokyo"}) as service:
        assert (service.timetable.cron, service.timetable.timezone) == ("0 2 * * *", "Asia/Tokyo")
