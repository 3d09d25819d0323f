"""The Compose file's services, as plain processes on a real PostgreSQL."""

import re
import sys

import pytest

from cxrflow.tasks.demo.export import write_demo_export
from support import compose
from support.dicom import write_film
from support.planted import tiny_changes
from support.ray_cluster import Network
from support.site import Site

_RETRAIN = {"retrain_after": 1, "models": ["conaf"], "retries": 0}
_TITLES = ("--calling-aet", "PACS", "--called-aet", "CXRFLOW")
_RUNS = """
SELECT flow.name, state_type FROM flow_run JOIN flow ON flow.id = flow_id
WHERE deployment_id IS NOT NULL AND state_type IN ('COMPLETED', 'FAILED', 'CRASHED')
"""
_CHAMPION = """
import mlflow, numpy
model = mlflow.pyfunc.load_model(f"models:/{mlflow.search_registered_models()[0].name}@champion")
print(len(model.predict(numpy.zeros((3, 448, 448), numpy.uint8))))
"""
_STATUS = """
import sys, httpx
print(httpx.request(sys.argv[1], sys.argv[2], auth=tuple(sys.argv[3:]) or None).status_code)
"""


@pytest.fixture(scope="module")
def hospital(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("hospital"))
    write_demo_export(site.export, exams=48)
    recipe = {f"recipe.{name}": value for name, value in tiny_changes("conaf").items()}
    site.configure(privacy={"mask_burned_in_text": False}, train=recipe, schedule=_RETRAIN, pacs={"audit_films": 0})
    (site.folder / "keys").mkdir()
    (site.folder / "keys/key").write_text("a key that decides the split")
    return site


@pytest.fixture(scope="module")
def stack(hospital):
    network = Network()
    folder = compose.prepare(
        hospital.folder / "compose", hospital.export, hospital.store.root, hospital.folder / "keys"
    )
    variables = folder / ".env"
    variables.write_text(variables.read_text().replace("RECEIVER_ALLOW=", "RECEIVER_ALLOW=PACS@127.0.0.1"))
    stack = compose.Stack(folder, network)
    try:
        stack.up("postgres")
        stack.up("prefect", "mlflow")
        yield stack
    finally:
        stack.close()
        network.close()


def query(stack, database, sql):
    ran = stack.run("postgres", "psql", "-h", "@postgres", "-U", "postgres", "-Atc", sql, database)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout.splitlines()


@pytest.mark.parametrize(
    ("method", "url", "status"),
    [
        ("POST", "http://prefect:4200/api/flow_runs/filter", 401),
        ("GET", "http://mlflow:5000/api/2.0/mlflow/registered-models/search", 401),
        ("GET", "http://mlflow:5000/api/2.0/mlflow-artifacts/artifacts", 401),
        ("GET", "http://localhost:4200/", 200),
    ],
)
def test_nothing_but_the_login_page_is_served_without_a_password(stack, method, url, status):
    assert stack.run("scheduler", sys.executable, "-c", _STATUS, method, url).stdout == f"{status}\n"


def test_one_server_cannot_open_the_others_database(stack):
    own, other = (
        stack.run("mlflow", "psql", "-h", "postgres", "-U", "mlflow", "-c", "", db) for db in ("mlflow", "prefect")
    )
    assert (own.returncode, "permission denied" in other.stderr) == (0, True)


@pytest.fixture(scope="module")
def night(stack, hospital):
    """The states of the runs, once a night and the retraining that it starts have ended."""
    stack.up("receiver")
    stack.wait_until(lambda: "Listening" in stack.log("receiver"), "the receiver")
    film = write_film(hospital.folder / "sent", seed=1)
    sent = stack.run("receiver", sys.executable, "-m", "pynetdicom", "storescu", "127.0.0.1", 11112, film, *_TITLES)
    assert sent.returncode == 0, sent.stderr
    stack.up("scheduler", "cpu-worker")  # No night has run yet, so one starts at once.

    def ended():
        states = dict(row.split("|") for row in query(stack, "prefect", _RUNS))
        return states if len(states) == 2 or set(states.values()) - {"COMPLETED"} else None

    return stack.wait_until(ended, "the night and its retraining")


def test_a_night_ingests_and_the_worker_trains(stack, hospital, night):
    assert night == {"nightly": "COMPLETED", "retrain": "COMPLETED"}, query(stack, "prefect", "SELECT message FROM log")
    assert hospital.value("SELECT count(*) FROM exam_labels") > 40
    received = "SELECT count(*) FROM images ANTI JOIN reports USING (exam_id)"
    assert hospital.value(received) == 1


def test_prefects_cli_queues_a_retraining_by_the_name_that_serve_prints(stack, night):
    command = re.search(r"Retrain +(.*)", stack.log("scheduler"))[1].split()
    queued = stack.run("scheduler", *command, "--param", 'models=["conaf"]', "--start-in", "2 days")
    assert queued.returncode == 0, queued.stdout + queued.stderr


def test_the_champion_is_registered_in_postgresql_and_loads_over_http(stack, hospital, night):
    assert query(stack, "mlflow", "SELECT alias, version FROM registered_model_aliases") == ["champion|1"]
    assert not hospital.store.mlflow_database.exists()
    loaded = stack.run("cpu-worker", sys.executable, "-c", _CHAMPION)
    assert loaded.stdout.split()[-1:] == ["3"], loaded.stdout + loaded.stderr


def test_no_identifier_is_in_the_databases_or_logs_and_nothing_looked_outside(stack, hospital, night):
    dump = stack.run("postgres", "pg_dumpall", "-h", "@postgres", "-U", "postgres").stdout
    recorded = dump + "".join(map(stack.log, ("prefect", "mlflow", "scheduler", "cpu-worker", "receiver")))
    assert "read DICOM" in dump
    identifiers = [part for folder in (hospital.export / "pacs").iterdir() for part in folder.name.split("_")]
    assert [word for word in [*identifiers, "/srv/exports"] if re.search(rf"{word}\b", recorded)] == []
    assert stack.network.attempts_to_leave() == 0
