"""The healer, on a server without workers. tests/flows/test_serve.py has it heal real runs."""

import datetime as dt

import pytest
from prefect import get_client
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings
from prefect.states import Cancelled, Crashed, Failed, Running

from cxrflow.flows.deployments import register
from cxrflow.flows.healing import Healer
from cxrflow.flows.local_server import local_server
from cxrflow.flows.names import journal_name
from cxrflow.flows.runs import ACTIVE, WAITING, due_runs
from cxrflow.tasks.schedule.journal import journalled
from cxrflow.tasks.schedule.status import read_status
from cxrflow.tasks.schedule.timetable import Timetable
from cxrflow.tasks.store.workspace import prepare_store

YEARLY = Timetable(f"0 0 1 {(dt.date.today().month + 5) % 12 + 1} *", "UTC")  # Half a year from today.


@pytest.fixture(scope="module")
def client(private_home):
    with (
        local_server(private_home / "prefect") as (url, login),
        temporary_settings({PREFECT_API_URL: url, PREFECT_API_AUTH_STRING: login}),
        get_client(sync_client=True) as client,
    ):
        yield client


@pytest.fixture
def deployments(client, site):
    prepare_store(site.store)
    return register(client, site.store, YEARLY, "gpu")


@pytest.fixture
def healer(client, site, deployments):
    return Healer(client, site.store, deployments, YEARLY)


@pytest.mark.parametrize(("ending", "runs"), [(Crashed, 3), (Cancelled, 1)])
def test_a_night_is_not_started_again_for_ever(client, deployments, healer, ending, runs):
    for _ in range(runs):
        assert healer.heal()
        (run,) = due_runs(client, deployments.nightly, WAITING)
        client.set_flow_run_state(run.id, ending(), force=True)
    assert not healer.heal()


def test_a_paused_schedule_is_not_caught_up(client, deployments, healer):
    client.pause_deployment(deployments.nightly)
    assert not healer.heal()
    client.resume_deployment(deployments.nightly)
    assert healer.heal()


def test_an_ingest_by_hand_stands_for_the_night(site, healer):
    with journalled(site.store, "ingest"):
        pass
    assert not healer.heal()


def test_a_training_on_another_worker_outlives_serve(client, site, deployments, healer):
    run = client.create_flow_run_from_deployment(deployments.retrain)
    client.set_flow_run_state(run.id, Running(), force=True)
    with journalled(site.store, "retraining", journal_name(client.read_flow_run(run.id))):
        healer.close_dead_runs(own_worker_is_down=True)
    assert [each.id for each in due_runs(client, deployments.retrain, ACTIVE)] == [run.id]


def test_a_retraining_whose_worker_lacks_the_store_is_reported(client, site, deployments, healer):
    run = client.create_flow_run_from_deployment(deployments.retrain)
    client.set_flow_run_state(run.id, Failed(), force=True)
    healer.heal()
    (alert,) = read_status(site.store).alerts
    assert (alert.kind, "its worker has the store" in alert.message) == ("retraining_failed", True)


def test_a_waiting_retraining_follows_a_change_of_pool(client, site, deployments):
    client.create_flow_run_from_deployment(deployments.retrain, parameters={"models": ["ram"]})
    moved = register(client, site.store, YEARLY, None)
    for _ in range(2):
        Healer(client, site.store, moved, YEARLY).heal()
    (run,) = due_runs(client, moved.retrain, WAITING)
    assert (run.work_pool_name, run.parameters["models"]) == (moved.own_pools[1], ["ram"])
