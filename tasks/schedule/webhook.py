"""Sends each alert once. The address is a secret, so it appears in no message and never lies in the store."""

import os
import time
from collections.abc import Sequence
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


def url_file(store: Store) -> Path:
    return private_folder(read_identity(store).store_id) / "webhook.txt"


def webhook_url(store: Store) -> str | None:
    if url := os.environ.get(URL_VARIABLE, "").strip():
        return url
    if os.access(key_path(), os.R_OK) and (path := url_file(store)).exists():
        content = path.read_bytes()
        encoding = "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
        return content.decode(encoding, "replace").strip() or None
    return None


def notify(store: Store, now: float | None = None) -> Status:
    """Send what is news. A failure to send becomes an alert itself, and the next call tries again."""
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
        if news and (url := webhook_url(store)):
            try:
                _post(url, _payload(status.store, status.level.name, news, status.settings.webhook_format))
                sent |= dict.fromkeys((alert.key for alert in news), int(now))
                failure = None
            except CxrflowError as error:
                failure = str(error)
        if (sent, failure) != (note.get("sent", {}), note.get("failure")):
            write_note(store, "webhook", {"sent": sent, "failure": failure})
        return read_status(store, now) if failure != note.get("failure") else status


def send_test(store: Store) -> None:
    if not (url := webhook_url(store)):
        raise CxrflowError(f"No webhook is set. Put its address in {URL_VARIABLE}, or in {url_file(store)}.")
    title = "TEST. Alerts will arrive here"
    _post(url, _payload(store.root.resolve().name, title, [], schedule_settings(store).webhook_format))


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
        except httpx.HTTPError as error:
            cause = f"cannot be reached ({type(error).__name__})"
            continue
        if response.is_success:
            return
        cause = f"answered HTTP {response.status_code}"
        if not response.is_server_error and response.status_code not in (408, 429):
            break
    raise CxrflowError(f"The webhook {cause}. Check its address, and `schedule.webhook_format`.")
