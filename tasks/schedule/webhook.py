"""Sends each alert once. The address is a secret, so it appears in no message and never lies in the store."""

import os
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock

from ..errors import CxrflowError
from ..privacy.keyfile import key_path
from ..privacy.private import private_folder
from ..store.identity import read_identity
from ..store.layout import Store
from .alerts import Alert
from .notes import notes_folder, read_note, write_note
from .served import schedule_settings
from .status import Status, read_status
from .timetable import DAY

URL_VARIABLE = "CXRFLOW_WEBHOOK_URL"
_SECONDS_BEFORE_TRIES = (0, 2, 8)
_SECONDS_TO_ANSWER = 15
_MOST_LINES = 12
_FLICKERING = ("label_shift", "quarantine_jump")
"""A rate near its threshold comes and goes, so these are remembered after they have cleared."""


@dataclass(frozen=True)
class Webhook:
    url: str = field(repr=False)
    form: str = "text"

    def send(self, store: Store, state: str, alerts: Sequence[Alert]) -> None:
        _post(self.url, _payload(store.root.resolve().name, state, alerts, self.form))


def find_webhook(store: Store) -> Webhook | None:
    if not (url := _url(store)):
        return None
    try:
        return Webhook(url, schedule_settings(store).webhook_format)
    except CxrflowError:
        # Word of a broken settings file must come in a form that the receiver can read.
        return Webhook(url, read_note(store, "webhook").get("form", "text"))


def url_file(store: Store) -> Path:
    return private_folder(read_identity(store).store_id) / "webhook.txt"


def _url_in_environment() -> str:
    return os.environ.get(URL_VARIABLE, "").strip()


def _url(store: Store) -> str | None:
    if url := _url_in_environment():
        return url
    if os.access(key_path(), os.R_OK) and (path := url_file(store)).exists():
        content = path.read_bytes()
        encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        return content.decode(encoding, "replace").strip() or None
    return None


def notify(store: Store, now: float | None = None, last_known: Webhook | None = None) -> Status:
    """Send what is news. A failure to send becomes an alert itself, and the next call tries again.

    `last_known` is told if the store is gone, and with it the way to its webhook.
    """
    _check_store_is_there(store, last_known)
    notes_folder(store).mkdir(exist_ok=True)
    with FileLock(notes_folder(store) / "webhook.lock"):
        status, note = read_status(store, now), read_note(store, "webhook")
        now, standing = now or time.time(), {alert.key for alert in status.alerts}
        sent = {
            key: then
            for key, then in note.get("sent", {}).items()
            if now - then < status.settings.remind_days * DAY and (key in standing or key.startswith(_FLICKERING))
        }
        news = [alert for alert in status.alerts if alert.key not in sent and alert.kind != "webhook_failed"]
        failure = note.get("failure") if news else None  # A process without the address leaves it standing.
        hook = find_webhook(store)
        if news and hook:
            try:
                hook.send(store, status.level.name, news)
                sent |= dict.fromkeys((alert.key for alert in news), int(now))
                failure = None
            except CxrflowError as error:
                failure = str(error)
        blank = {"sent": {}, "failure": None, "form": "text"}
        new_note = blank | note | {"sent": sent, "failure": failure} | ({"form": hook.form} if hook else {})
        if new_note != blank | note:
            write_note(store, "webhook", new_note)
        return read_status(store, now) if failure != note.get("failure") else status


def _check_store_is_there(store: Store, hook: Webhook | None) -> None:
    """Nothing can be noted as sent, so each call sends this again."""
    try:
        read_identity(store)
    except (CxrflowError, OSError):
        if not hook and (url := _url_in_environment()):
            hook = Webhook(url)
        if hook:
            lost = Alert("store_unusable", "The store cannot be opened. Is its disk mounted? See `cxrflow status`.")
            with suppress(CxrflowError):
                hook.send(store, lost.level.name, [lost])
        raise


def send_test(store: Store) -> None:
    if not (hook := find_webhook(store)):
        raise CxrflowError(f"No webhook is set. Put its address in {URL_VARIABLE}, or in {url_file(store)}.")
    hook.send(store, "TEST. Alerts will arrive here", [])


def _payload(store: str, state: str, alerts: Sequence[Alert], form: str) -> dict[str, Any]:
    lines = [f"cxrflow, store {store}: {state}", *(f"- {alert.message}" for alert in alerts[:_MOST_LINES])]
    if len(alerts) > _MOST_LINES:
        lines.append(f"- And {len(alerts) - _MOST_LINES} more: see `cxrflow status`.")
    if form == "teams":
        body = [{"type": "TextBlock", "text": line, "wrap": True} for line in lines]
        card = {"type": "AdaptiveCard", "version": "1.4", "body": body}
        attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
        return {"type": "message", "attachments": [attachment]}
    text = "\n".join(lines).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return {"text": text, "store": store, "alerts": [alert.as_json() for alert in alerts]}


def _post(url: str, payload: dict[str, Any]) -> None:
    import logging

    import httpx

    logging.getLogger("httpx").setLevel(logging.WARNING)  # It logs each address.
    cause = ""
    for seconds in _SECONDS_BEFORE_TRIES:
        time.sleep(seconds)
        try:
            response = httpx.post(url, json=payload, timeout=_SECONDS_TO_ANSWER)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol, UnicodeError):
            raise CxrflowError("The webhook's address is not one http:// or https:// URL.") from None
        except Exception as error:  # Also from a wrong proxy or SSL_CERT_FILE. Its text may quote the address.
            cause = f"cannot be reached ({type(error).__name__})"
            continue
        if response.is_success:
            return
        cause = f"answered HTTP {response.status_code}"
        if not response.is_server_error and response.status_code not in (408, 429):
            break
    raise CxrflowError(f"The webhook {cause}. Check its address, and `schedule.webhook_format`.")
