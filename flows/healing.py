"""Puts Prefect's runs right after a machine was off, a run was killed, or nights ran into each other."""

import time
from collections.abc import Iterator
from uuid import UUID

from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.filters import FlowRunFilter, TaskRunFilter
from prefect.client.schemas.objects import FlowRun, StateType
from prefect.states import Cancelled, Crashed

from ..tasks.progress import say
from ..tasks.schedule.journal import Kind, Run, read_run, read_runs, save_run
from ..tasks.schedule.retraining import note_waiting
from ..tasks.schedule.timetable import DAY, Timetable
from ..tasks.store.identity import read_identity
from ..tasks.store.layout import Store
from .deployments import Deployments
from .names import journal_name
from .runs import ACTIVE, ENDED, WAITING, due_runs

_SECONDS_WITHOUT_LOCK = 600
"""How long a process may take from being started to taking its lock, or from dropping it to ending."""
_SECONDS_FOR_RECORDS = 120
_MOST_CRASHES_IN_A_ROW = 3
_NEVER_BEGAN = (
    "It ended before it had opened the store. Check its parameters and its log in Prefect's UI, and that its worker "
    "has the store, writable and at the same path."
)


class Healer:
    def __init__(self, client: SyncPrefectClient, store: Store, deployments: Deployments, timetable: Timetable) -> None:
        self._client, self._store, self._timetable = client, store, timetable
        self._nightly, self._retrain = deployments.nightly, deployments.retrain
        self._kinds: dict[UUID, Kind] = {self._nightly: "night", self._retrain: "retraining"}
        self._own = [self._nightly, self._retrain][: len(deployments.own_pools)]
        self._first_seen: dict[tuple[UUID, int], float] = {}

    def heal(self) -> bool:
        """Whether it has started a run."""
        read_identity(self._store)  # Nothing may be noted where the store's disk is not mounted.
        self.close_dead_runs()
        self._drop_surplus_nights()
        self._move_stranded_retrainings()
        self._note_retraining_that_never_began()
        waiting = due_runs(self._client, self._retrain, WAITING)
        busy = due_runs(self._client, self._retrain, ACTIVE, limit=1)
        note_waiting(self._store, int(_due(waiting[-1])) if waiting and not busy else None)
        night = self._is_free(self._nightly) and (self._restart_crashed(self._nightly) or self._catch_up())
        retraining = self._is_free(self._retrain) and self._restart_crashed(self._retrain)
        return night or retraining

    def close_dead_runs(self, own_worker_is_down: bool = False) -> None:
        for deployment, kind in self._kinds.items():
            for run in due_runs(self._client, deployment, ACTIVE):
                if self._is_dead(run, kind, patient=not (own_worker_is_down and deployment in self._own)):
                    state = Cancelled if run.state_type == StateType.CANCELLING else Crashed
                    self._client.set_flow_run_state(run.id, state(message="Its process is gone."), force=True)
            for run in due_runs(self._client, deployment, (StateType.CRASHED, StateType.CANCELLED), limit=50):
                # Records of its tasks may still be on their way, so it is looked at for a while.
                first_seen = self._first_seen.setdefault((run.id, run.run_count), time.monotonic())
                if run.start_time and time.monotonic() - first_seen < _SECONDS_FOR_RECORDS:
                    self._close_parts(run)

    def _is_dead(self, run: FlowRun, kind: Kind, patient: bool) -> bool:
        noted = None if run.state_type == StateType.PENDING else read_run(self._store, kind, journal_name(run))
        if noted and noted.finished is None:
            return noted.outcome == "killed"
        last_sign = max(_changed(run), (noted and noted.finished) or 0)
        return not patient or time.time() - last_sign > _SECONDS_WITHOUT_LOCK

    def _close_parts(self, run: FlowRun) -> None:
        """Its tasks and subflows would stay Running."""
        crashed, active = "Its flow run has ended.", {"type": {"any_": ACTIVE}}
        for part in list(self._with_subflows(run)):
            tasks = TaskRunFilter.model_validate({"flow_run_id": {"any_": [part.id]}, "state": active})
            for task in self._client.read_task_runs(task_run_filter=tasks):
                self._client.set_task_run_state(task.id, Crashed(message=crashed), force=True)
            if part.state_type in ACTIVE:
                self._client.set_flow_run_state(part.id, Crashed(message=crashed), force=True)

    def _with_subflows(self, run: FlowRun) -> Iterator[FlowRun]:
        yield run
        children = FlowRunFilter.model_validate({"parent_flow_run_id": {"any_": [run.id]}})
        for child in self._client.read_flow_runs(flow_run_filter=children):
            if not child.deployment_id:  # A retraining that a night started lives on without it.
                yield from self._with_subflows(child)

    def _drop_surplus_nights(self) -> None:
        """One ingest takes in all that is new, however many nights it stands for."""
        for run in due_runs(self._client, self._nightly, WAITING)[1:]:
            self._client.set_flow_run_state(run.id, Cancelled(name="Skipped", message="A later run stands for it."))

    def _move_stranded_retrainings(self) -> None:
        """After a change of `gpu_pool`, one that waits in the old pool would keep every later one from starting."""
        for run in due_runs(self._client, self._retrain, WAITING):
            pool = self._client.read_deployment(self._retrain).work_pool_name
            if run.work_pool_name and run.work_pool_name != pool:
                self._client.set_flow_run_state(run.id, Cancelled(name="Skipped", message=f"Moved to {pool}."))
                self._client.create_flow_run_from_deployment(self._retrain, parameters=run.parameters, name=run.name)

    def _note_retraining_that_never_began(self) -> None:
        """A worker that lacks the store cannot write to its journal, so `status` would never hear of it."""
        for run in due_runs(self._client, self._retrain, (StateType.FAILED, StateType.CRASHED), limit=1):
            name, ended = journal_name(run), _changed(run)
            if time.time() - ended < DAY and not read_run(self._store, "retraining", name):
                save_run(self._store, Run("retraining", name, ended, ended, "failed", _NEVER_BEGAN))

    def _is_free(self, deployment_id: UUID) -> bool:
        """Neither busy, nor paused by its operator."""
        deployment = self._client.read_deployment(deployment_id)
        if deployment.paused or (deployment.schedules and not any(each.active for each in deployment.schedules)):
            return False
        return not due_runs(self._client, deployment_id, WAITING + ACTIVE, limit=1)

    def _restart_crashed(self, deployment: UUID) -> bool:
        """Not for ever: a run may be killed for its memory every time."""
        ended = [run for run in due_runs(self._client, deployment, ENDED, limit=50) if run.state_name != "Skipped"]
        ended.sort(key=_changed, reverse=True)
        crashed = [run.state_type == StateType.CRASHED for run in ended[:_MOST_CRASHES_IN_A_ROW]]
        if not crashed or not crashed[0] or sum(crashed) == _MOST_CRASHES_IN_A_ROW:
            return False
        say(f"A {self._kinds[deployment]} was killed, and starts again.")
        self._client.create_flow_run_from_deployment(deployment, parameters=ended[0].parameters, name="restart")
        return True

    def _catch_up(self) -> bool:
        """Prefect schedules only a few nights ahead, and none while it is down."""
        due = self._timetable.last_due(time.time())
        if any(_due(run) >= due for run in due_runs(self._client, self._nightly, WAITING + ACTIVE + ENDED, limit=1)):
            return False
        if any(run.started >= due and run.outcome == "completed" for run in read_runs(self._store, "night", "ingest")):
            return False
        say("No run has covered the last night that was due, so one starts now.")
        self._client.create_flow_run_from_deployment(self._nightly, name="catch-up")
        return True


def _changed(run: FlowRun) -> float:
    return run.state.timestamp.timestamp() if run.state else 0


def _due(run: FlowRun) -> float:
    return run.expected_start_time.timestamp() if run.expected_start_time else 0
