"""Runs batches of work as Prefect tasks on a Ray cluster."""

import logging
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, chdir, contextmanager
from contextvars import Context
from functools import partial
from typing import Any

import ray
from prefect import Task
from prefect.cache_policies import NO_CACHE
from prefect.context import SettingsContext
from prefect.events.clients import NullEventsClient
from prefect.events.worker import EventsWorker
from prefect.settings import Profile, Settings
from prefect_ray.context import remote_options
from prefect_ray.task_runners import PrefectRayFuture, RayTaskRunner
from ray._raylet import setproctitle  # pyright: ignore[reportAttributeAccessIssue]
from ray.exceptions import AuthenticationError, RayError, RayTaskError

from ..tasks.cluster.current import Batch, Result
from ..tasks.cluster.installation import differences, installation
from ..tasks.cluster.parcel import carry_out, new_secret, seal, unseal
from ..tasks.cluster.settings import ClusterSettings
from ..tasks.errors import CxrflowError
from ..tasks.ingest.pool import in_order
from ..tasks.progress import say

_BATCHES_PER_CORE = 3
# Results wait in memory for their turn, so this bounds it however large the cluster is.
_MOST_BATCHES = 192
_RETRIES_AFTER_LOSS = 5
_SECONDS_BETWEEN_CHECKS = 1
_SAME_INSTALLATION = "Install the same cxrflow[ray] on every node, and restart Ray there."


@contextmanager
def connected(settings: ClusterSettings) -> Iterator["RayCluster"]:
    # Ray records its client's command line and working folder, and either may name a patient.
    setproctitle("cxrflow")
    runner = _Runner(settings.address, {"log_to_driver": False, "logging_level": logging.CRITICAL})
    with ExitStack() as stack:
        try:
            with chdir("/"), _keeping_sigterm():
                stack.enter_context(runner)
        except (AuthenticationError, ConnectionError, RuntimeError, RayError) as error:
            raise CxrflowError(f"Cannot join the Ray cluster at {settings.address}. {_remedy(error)}") from None
        yield RayCluster(settings, runner)


def _remedy(error: Exception) -> str:
    cause = str(error.__cause__ or error)
    if isinstance(error, AuthenticationError):
        return "Set RAY_AUTH_MODE=token, and RAY_AUTH_TOKEN_PATH to a file with the cluster's token."
    if "Version mismatch" in cause:
        return f"It runs another version of Ray or Python. {_SAME_INSTALLATION}"
    if "No node info found" in cause:
        return "This machine is not one of its nodes. Start one here; with `--num-cpus 0` it takes no work."
    return "Check that this is the port of its head, and that the RAY_USE_TLS and RAY_TLS_* variables match its own."


@contextmanager
def _keeping_sigterm() -> Iterator[None]:
    """Ray takes the signal over, and Prefect cancels a run by it."""
    handler = signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, handler)


class RayCluster:
    def __init__(self, settings: ClusterSettings, runner: RayTaskRunner[Any]) -> None:
        self.settings = settings
        self._runner = runner
        self._secret = new_secret()
        self._without_server = _settings_without_server()

    def map(
        self, name: str, work: Callable[[Batch], Result], batches: Iterable[Batch]
    ) -> Generator[tuple[Batch, str, Result], None, None]:
        task = Task(_on_node, name=name, cache_policy=NO_CACHE, persist_result=False)
        done: Counter[str] = Counter()
        # A context of its own keeps the flow run, and with it the server, out of what the node is sent.
        submitted = ((batch, Context().run(self._submit, task, partial(work, batch))) for batch in batches)
        for batch, future in in_order(submitted, min(_BATCHES_PER_CORE * self._cores(), _MOST_BATCHES)):
            node, result = self._result(future)
            done[node] += 1
            yield batch, node, result
        if done:
            say(f"Batches by Ray node ({name}): {', '.join(f'{node}: {count}' for node, count in done.items())}.")

    def _submit(self, task: Task[..., Any], work: Callable[[], object]) -> PrefectRayFuture[Any]:
        # With the parcel apart, the arguments are small enough to bypass the object store: the secret cannot spill.
        parcel = ray.put(seal(self._secret, work))
        with (
            SettingsContext(profile=Profile(name="node"), settings=self._without_server),
            remote_options(num_cpus=1, max_retries=_RETRIES_AFTER_LOSS, scheduling_strategy="SPREAD"),
        ):
            return self._runner.submit(task, {"expected": installation(), "secret": self._secret, "parcel": parcel})

    def _result(self, future: PrefectRayFuture[Any]) -> tuple[str, Any]:
        while not ray.wait([future.wrapped_future], timeout=_SECONDS_BETWEEN_CHECKS)[0]:
            self._cores()
        try:
            node, installed, parcel = future.result()
        except RayTaskError as error:
            raise CxrflowError(
                f"The Ray node {error.ip} cannot run cxrflow ({type(error.cause).__name__}). {_SAME_INSTALLATION}"
            ) from None
        except RayError as error:
            raise CxrflowError(
                f"The Ray cluster lost a batch again and again ({type(error).__name__}). Check its nodes' memory and "
                "logs, and run the command again: it goes on from where it stopped."
            ) from None
        if parcel is None:
            raise CxrflowError(f"The Ray node {node} has {differences(installed)}. {_SAME_INSTALLATION}")
        if isinstance(result := unseal(self._secret, parcel), CxrflowError):
            raise CxrflowError(f"On the Ray node {node}: {result}")
        return node, result

    def _cores(self) -> int:
        """Ray itself would wait for ever for a node to join."""
        deadline = time.monotonic() + self.settings.seconds_without_nodes
        while not (cores := int(ray.cluster_resources().get("CPU", 0))):
            if time.monotonic() > deadline:
                raise CxrflowError(
                    f"The Ray cluster at {self.settings.address} has no node with a core to work on. Start one, and "
                    "run the command again: it goes on from where it stopped."
                )
            time.sleep(_SECONDS_BETWEEN_CHECKS)
        return cores


def _settings_without_server() -> Settings:
    """Prefect's server is on this machine's loopback by default, and its password is not for the nodes."""
    return Settings().copy_with_update(
        {
            "PREFECT_API_URL": "none://",
            "PREFECT_API_AUTH_STRING": None,
            "PREFECT_API_KEY": None,
            "PREFECT_CLIENT_SERVER_VERSION_CHECK_ENABLED": False,
            "PREFECT_LOGGING_TO_API_ENABLED": False,
        }  # pyright: ignore[reportArgumentType]
    )


class _Runner(RayTaskRunner[Any]):
    @staticmethod
    def _run_prefect_task(*upstream: Any, **run: Any) -> Any:
        """Runs on a node, which reports to the flow alone."""
        EventsWorker.set_client_override(NullEventsClient)
        return RayTaskRunner._run_prefect_task(*upstream, **run)


def _on_node(expected: dict[str, str], secret: bytes, parcel: bytes) -> tuple[str, dict[str, str], bytes | None]:
    """Every version must keep this signature, to be able to say that it is another."""
    result = carry_out(secret, parcel) if installation() == expected else None
    return ray.util.get_node_ip_address(), installation(), result
