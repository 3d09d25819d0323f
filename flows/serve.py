"""Keeps a store's servers, deployments and worker going until it is told to stop."""

import shlex
import signal
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from prefect import get_client
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, get_current_settings, temporary_settings

from ..tasks.errors import CxrflowError
from ..tasks.ingest.request import check_exports, check_something_to_read
from ..tasks.pacs.nightly import has_pacs
from ..tasks.privacy.keyfile import key_path
from ..tasks.progress import say
from ..tasks.schedule.journal import safe_text
from ..tasks.schedule.served import nightly_exports, note_options, remember_exports, with_options
from ..tasks.schedule.timetable import DEFAULT_CRON, HOUR, Timetable, clock
from ..tasks.schedule.webhook import URL_VARIABLE, notify, url_file, webhook_url
from ..tasks.settings import load_settings
from ..tasks.store.identity import is_store
from ..tasks.store.layout import Store
from ..tasks.store.workspace import prepare_store
from . import worker
from .children import Child
from .deployments import ensure_pool, register
from .healing import Healer
from .names import served_name
from .own_servers import Servers, start_servers
from .runtime import check_configured_server, keep_loopback_from_proxy

_SECONDS_BETWEEN_ROUNDS = 15
_SECONDS_BETWEEN_ALERT_CHECKS = 300


def serve_store(
    store: Store, exports: Sequence[Path], options: Mapping[str, Any], prefect_port: int, mlflow_port: int
) -> None:
    """`options` stand in for settings of `[schedule]`."""
    settings = with_options(load_settings(store).schedule, options)
    timetable = Timetable(settings.cron or DEFAULT_CRON, settings.timezone)
    _check_sources(store, exports)
    private_folder = prepare_store(store)
    keep_loopback_from_proxy()
    with _until_stopped(), ExitStack() as stack:
        try:
            stack.enter_context(FileLock(private_folder / "serve.lock").acquire(blocking=False))
        except Timeout:
            raise CxrflowError("Another `cxrflow serve` is serving this store. Stop it first.") from None
        servers = start_servers(stack, store, private_folder, prefect_port, mlflow_port)
        servers.wait_for_start()
        if own := servers.client_settings:
            stack.enter_context(
                temporary_settings({each: own[each.name] for each in (PREFECT_API_URL, PREFECT_API_AUTH_STRING)})
            )
        client = stack.enter_context(get_client(sync_client=True))
        deployments = register(client, store, timetable, settings.gpu_pool)
        remember_exports(private_folder, exports)
        note_options(store, {**options, "cron": timetable.cron, "timezone": timetable.zone.key})
        _greet(store, servers, timetable, settings.gpu_pool)

        healer = Healer(client, store, deployments, timetable)
        healer.close_dead_runs(own_worker_is_down=True)
        _try("Checking for alerts", lambda: notify(store))
        healer.heal()
        stack.callback(_try, "Closing the runs", lambda: healer.close_dead_runs(own_worker_is_down=True))
        # Runs start in another working folder.
        environment = own | {"CXRFLOW_KEY_FILE": str(key_path())}
        working = Child(worker.__name__, *deployments.own_pools, environment=environment)
        children = servers.children | {"The worker": working}
        stack.callback(working.stop)
        next_check = time.monotonic() + _SECONDS_BETWEEN_ALERT_CHECKS
        while True:
            time.sleep(_SECONDS_BETWEEN_ROUNDS)
            _restart_ended(children)
            restarted = _try("Checking the runs", healer.heal)
            if restarted or time.monotonic() > next_check:
                # On a full disk an alert is sent, but cannot be noted as sent.
                noted = _try("Checking for alerts", lambda: notify(store))
                next_check = time.monotonic() + (_SECONDS_BETWEEN_ALERT_CHECKS if noted else HOUR)


def serve_pool(pool: str) -> None:
    if not get_current_settings().api.url:
        raise CxrflowError(
            "A worker needs PREFECT_API_URL and PREFECT_API_AUTH_STRING. `serve` names a file with both."
        )
    keep_loopback_from_proxy()
    check_configured_server()
    with get_client(sync_client=True) as client:
        ensure_pool(client, pool)
    with _until_stopped(), ExitStack() as stack:
        child = Child(worker.__name__, pool, environment={})
        stack.callback(child.stop)
        say(f"Working on the pool {pool}.")
        while True:
            time.sleep(_SECONDS_BETWEEN_ROUNDS)
            _restart_ended({"The worker": child})


def _check_sources(store: Store, exports: Sequence[Path]) -> None:
    """A share that was served before and is not mounted yet is left to the night, which retries and reports."""
    known = nightly_exports(prepare_store(store)) if is_store(store) else None
    if known != [export.absolute() for export in exports]:
        check_exports(exports)
    if not has_pacs(store):
        check_something_to_read(store, exports)


class _Stop(BaseException):
    pass


@contextmanager
def _until_stopped() -> Iterator[None]:
    signals = [signal.SIGTERM, signal.SIGINT]
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # Under nohup it is.
        signals.append(signal.SIGHUP)

    def stop(*_: object) -> None:
        for number in signals:
            signal.signal(number, signal.SIG_DFL)
        raise _Stop

    for number in signals:
        signal.signal(number, stop)
    with suppress(_Stop):
        yield


def _restart_ended(children: Mapping[str, Child]) -> None:
    for name, child in children.items():
        if child.has_ended:
            say(f"{name} has ended, and starts again.")
            child.stop()
            child.start()


def _try(what: str, action: Callable[[], Any]) -> Any:
    """A server or a disk that is away for a while must not end the service."""
    try:
        return action()
    except Exception as error:
        say(f"{what} failed, and will be tried again. {safe_text(error)}")


def _greet(store: Store, servers: Servers, timetable: Timetable, gpu_pool: str | None) -> None:
    name, no_webhook = served_name(store), f"no webhook: set {URL_VARIABLE} or write {url_file(store)}"
    lines = {
        "Prefect": servers.addresses.get("Prefect", "the configured server"),
        "MLflow": servers.addresses.get("MLflow", "the configured server"),
        "Login": servers.addresses and str(servers.login_file),
        "Nights": f"{timetable.cron} in {timetable.zone.key}, next on {clock(timetable.next_due(time.time()))}",
        "Run now": f"prefect deployment run nightly/{name}",
        "Retrain": f"prefect deployment run retrain/{name}",
        "Worker": gpu_pool and f"cxrflow serve --worker {gpu_pool}",
        "Alerts": "to the webhook" if webhook_url(store) else no_webhook,
        "Status": f"cxrflow status --store {shlex.quote(str(store.root))}",
    }
    say("\n".join([f"Serving {name}.", *(f"  {label:<9}{text}" for label, text in lines.items() if text)]))
