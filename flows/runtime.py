"""How cxrflow declares tasks and calls flows."""

import os
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from typing import Any, TypeVar, cast
from uuid import UUID

from httpx import HTTPStatusError
from prefect import Flow, get_client, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import FlowRun, StateDetails
from prefect.context import FlowRunContext
from prefect.events.worker import EventsWorker
from prefect.exceptions import ObjectNotFound
from prefect.logging.handlers import APILogWorker
from prefect.runtime import flow_run, task_run
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, get_current_settings, temporary_settings
from prefect.states import Completed

from ..tasks.errors import CxrflowError
from .local_server import local_server

R = TypeVar("R")

_SECONDS_TO_RECORD = 30
_SLOWEST_IMPORT = {"ingest": "..tasks.labels.labeler"} | dict.fromkeys(
    ("run", "train", "compare"), "..tasks.training.train"
)
"""By flow. It is loaded on one core while the local server starts on another."""
_last_task_run: deque[UUID] = deque(maxlen=1)
_upstream: dict[object, list[Any]] = {}


def as_task(name: str, work: Callable[[], R], **options: Any) -> R:
    """Runs a Prefect task whose inputs are never hashed and whose result is never written anywhere.

    In the UI's graph it follows the last completed task of the same flow or enclosing task.
    """
    step = task(name=name, task_run_name=name, cache_policy=NO_CACHE, persist_result=False, **options)(lambda: work())
    place = (flow_run.id, task_run.id, task_run.run_count)
    state = step(wait_for=_upstream.get(place), return_state=True)
    task_run_id = state.state_details.task_run_id
    _last_task_run.extend(filter(None, [task_run_id]))
    result = state.result()
    _upstream[place] = [Completed(data=True, state_details=StateDetails(task_run_id=task_run_id))]
    return cast(R, result)


def this_flow_run() -> FlowRun:
    context = FlowRunContext.get()
    assert context and context.flow_run
    return context.flow_run


def run_flow(flow: Flow[..., R], **parameters: Any) -> R:
    with _prefect_api(meanwhile=lambda: import_module(_SLOWEST_IMPORT.get(flow.name, "..tasks"), __package__)):
        return cast(R, flow(**parameters))


@contextmanager
def _prefect_api(meanwhile: Callable[[], object]) -> Iterator[None]:
    """The configured server, or else a local one."""
    settings = get_current_settings()
    if settings.api.url:
        check_configured_server()
        yield
        return
    keep_loopback_from_proxy()
    with (
        local_server(settings.home, meanwhile) as (url, credentials),
        temporary_settings({PREFECT_API_URL: url, PREFECT_API_AUTH_STRING: credentials}),
    ):
        try:
            yield
        finally:
            _wait_for_records()


def check_configured_server() -> None:
    with get_client(sync_client=True) as client:
        if client.api_healthcheck() is not None:
            raise CxrflowError("The Prefect server at PREFECT_API_URL does not answer. Start it, or unset that.")
        try:
            client.read_flows(limit=1)
        except HTTPStatusError as error:
            raise CxrflowError(
                f"The Prefect server at PREFECT_API_URL refused (HTTP {error.response.status_code}). "
                "Check that the URL ends in /api, and that PREFECT_API_AUTH_STRING is its user:password."
            ) from None


def keep_loopback_from_proxy() -> None:
    """A hospital's proxy cannot reach this machine's loopback."""
    for name in ("no_proxy", "NO_PROXY"):
        os.environ[name] = ",".join(filter(None, [os.environ.get(name) or os.environ.get("NO_PROXY"), "127.0.0.1"]))


def _wait_for_records() -> None:
    """Task records and logs are sent and saved in the background, in order, and would be lost with the server."""
    APILogWorker.drain_all()
    EventsWorker.drain_all()
    deadline = time.monotonic() + _SECONDS_TO_RECORD
    with get_client(sync_client=True) as client:
        while _last_task_run and time.monotonic() < deadline:
            with suppress(ObjectNotFound):
                state = client.read_task_run(_last_task_run[0]).state
                if state and state.is_final():
                    break
            time.sleep(0.05)
    _last_task_run.clear()
