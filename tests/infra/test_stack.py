"""The Compose file's services, as plain processes on a real PostgreSQL."""

import sys

import pytest

from cxrflow.tasks.demo.export import write_demo_export
from support import compose
from support.planted import tiny_changes
from support.ray_cluster import Network
from support.site import Site

_STATUS = """
import sys, httpx
print(httpx.request(sys.argv[1], sys.argv[2], auth=tuple(sys.argv[3:]) or None).status_code)
"""


@pytest.fixture(scope="module")
def hospital(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("hospital"))
    write_demo_export(site.export, exams=48)
    recipe = {f"recipe.{name}": value for name, value in tiny_changes("conaf").items()}
    site.configure(privacy={"mask_burned_in_text": False}, train=recipe)
    (site.folder / "keys").mkdir()
    (site.folder / "keys/key").write_text("a key that decides the split")
    return site


@pytest.fixture(scope="module")
def stack(hospital):
    network = Network()
    folder = compose.prepare(
        hospital.folder / "compose", hospital.export, hospital.store.root, hospital.folder / "keys"
    )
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
