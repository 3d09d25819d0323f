"""Asks Prefect about a deployment's runs."""

import datetime as dt
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.client.schemas.sorting import FlowRunSort

WAITING = (StateType.SCHEDULED,)
ACTIVE = (StateType.PENDING, StateType.RUNNING, StateType.CANCELLING)
ENDED = (StateType.COMPLETED, StateType.FAILED, StateType.CRASHED, StateType.CANCELLED)


def due_runs(
    client: SyncPrefectClient, deployment: UUID, states: tuple[StateType, ...], limit: int | None = None
) -> list[FlowRun]:
    """Those whose time has come, latest first."""
    conditions = {"state": {"type": {"any_": states}}, "expected_start_time": {"before_": dt.datetime.now(dt.UTC)}}
    return client.read_flow_runs(
        deployment_filter=DeploymentFilter.model_validate({"id": {"any_": [deployment]}}),
        flow_run_filter=FlowRunFilter.model_validate(conditions),
        sort=FlowRunSort.EXPECTED_START_TIME_DESC,
        limit=limit,
    )
