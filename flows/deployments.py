"""Registers a store's two deployments, and their work pools."""

from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any
from uuid import UUID

from prefect import Flow
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectAlreadyExists
from prefect.schedules import Cron, Schedule
from prefect.types.entrypoint import EntrypointType
from prefect.workers.process import ProcessWorker

from ..tasks.errors import CxrflowError
from ..tasks.schedule.timetable import Timetable
from ..tasks.store.layout import Store
from .names import served_name
from .nightly import nightly_flow
from .retrain import retrain_flow
from .worker import RUN_COMMAND


@dataclass(frozen=True)
class Deployments:
    nightly: UUID
    retrain: UUID
    own_pools: list[str]
    """Those that `serve` works on. Training has one to itself, so that it never holds up a night."""


def register(client: SyncPrefectClient, store: Store, timetable: Timetable, gpu_pool: str | None) -> Deployments:
    name = served_name(store)
    nights, training = f"{name}-nights", gpu_pool or f"{name}-training"

    def deploy(flow: Flow[..., Any], pool: str, schedule: Schedule | None = None) -> UUID:
        ensure_pool(client, pool)
        # No concurrency limit: a killed worker would keep it. The store's lock and the worker's limit die with them.
        deployment = RunnerDeployment.from_flow(
            flow, name, schedule=schedule, parameters={"store": str(store.root)}, version=version("cxrflow"),
            work_pool_name=pool, job_variables={"command": RUN_COMMAND}, tags=["cxrflow"],
            version_type="prefect:simple", entrypoint_type=EntrypointType.MODULE_PATH,  # type: ignore[arg-type]
        )  # fmt: skip
        return deployment.apply()  # type: ignore[return-value]

    schedule = prefect_schedule(timetable)
    own_pools = [nights] if gpu_pool else [nights, training]
    return Deployments(deploy(nightly_flow, nights, schedule), deploy(retrain_flow, training), own_pools)


def prefect_schedule(timetable: Timetable) -> Schedule:
    # As in cron and `status`, either of day and weekday is enough only if neither starts with a star.
    _, _, day, _, weekday = timetable.cron.split()
    either_is_enough = "*" not in (day[0], weekday[0])
    try:
        return Cron(timetable.cron, timezone=timetable.zone.key, day_or=either_is_enough, slug="nightly")
    except ValueError:
        raise CxrflowError("Prefect cannot read this cron expression. Keep to numbers, names and * , - /.") from None


def ensure_pool(client: SyncPrefectClient, name: str) -> None:
    template = ProcessWorker.get_default_base_job_template()
    with suppress(ObjectAlreadyExists):
        client.create_work_pool(WorkPoolCreate(name=name, type="process", base_job_template=template))
    if client.read_work_pool(name).type != "process":
        raise CxrflowError(f"The work pool {name} exists, and is not of type process. Name another.")
