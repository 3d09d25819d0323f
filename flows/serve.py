"""Keeps a store's servers, deployments and worker going until it is told to stop."""

import shlex
import signal
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from prefect import get_client
from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, get_current_settings, temporary_settings

from ..tasks.errors import CxrflowError
from ..tasks.privacy.keyfile import key_path
from ..tasks.progress import say
from ..tasks.schedule.journal import safe_text
from ..tasks.schedule.preflight import Service
from ..tasks.schedule.served import note_options, remember_exports
from ..tasks.schedule.timetable import HOUR, clock
from ..tasks.schedule.webhook import URL_VARIABLE, find_webhook, notify, url_file
from . import worker
from .children import Child
from .deployments import ensure_pool, register
from .healing import Healer
from .names import served_name
from .own_servers import Servers, start_servers
from .runtime import check_configured_server, keep_loopback_from_proxy

_SECONDS_BETWEEN_ROUNDS = 15
_SECONDS_BETWEEN_ALERT_CHECKS = 300


def serve_store(service: Service, prefect_port: int, mlflow_port: int) -> None:
    store, private_folder, timetable = service.store, service.private_folder, service.timetable
    keep_loopback_from_proxy()
    with _until_stopped(), ExitStack() as stack:
        servers = start_servers(stack, store, private_folder, prefect_port, mlflow_port)
        servers.wait_for_start()
        if own := servers.client_settings:
            stack.enter_context(
                temporary_settings({each: own[each.name] for each in (PREFECT_API_URL, PREFECT_API_AUTH_STRING)})
            )
        client = stack.enter_context(get_client(sync_client=True))
        deployments = register(client, store, timetable, service.gpu_pool)
        remember_exports(private_folder, service.exports)
        note_options(store, {**service.options, "cron": timetable.cron, "timezone": timetable.timezone})
        _greet(service, servers)

        healer = Healer(client, store, deployments, timetable)
        check_for_alerts = partial(notify, store, last_known=find_webhook(store))
        healer.close_dead_runs(own_worker_is_down=True)
        _try("Checking for alerts", check_for_alerts)
        _try("Checking the runs", healer.heal)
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
                noted = _try("Checking for alerts", check_for_alerts)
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


def _greet(service: Service, servers: Servers) -> None:
    store, timetable, gpu_pool = service.store, service.timetable, service.gpu_pool
    name, no_webhook = served_name(store), f"no webhook: set {URL_VARIABLE} or write {url_file(store)}"
    lines = {
        "Prefect": servers.addresses.get("Prefect", "the configured server"),
        "MLflow": servers.addresses.get("MLflow", "the configured server"),
        "Login": servers.addresses and str(servers.login_file),
        "Nights": f"{timetable.cron} in {timetable.zone.key}, next on {clock(timetable.next_due(time.time()))}",
        "Run now": f"prefect deployment run nightly/{name}",
        "Retrain": f"prefect deployment run retrain/{name}",
        "Worker": gpu_pool and f"cxrflow serve --worker {gpu_pool}",
        "Alerts": "to the webhook" if find_webhook(store) else no_webhook,
        "Status": f"cxrflow status --store {shlex.quote(str(store.root))}",
    }
    say("\n".join([f"Serving {name}.", *(f"  {label:<9}{text}" for label, text in lines.items() if text)]))
