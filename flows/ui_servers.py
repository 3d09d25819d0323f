"""Prefect's server and MLflow's UI as `serve` runs them: behind a password, and unable to reach another host."""

import base64
import hmac
import json
import logging
import os
import sys
import warnings
from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

from .children import serve_app

LOGIN_VARIABLE = "CXRFLOW_UI_LOGIN"
# Both UIs can load fonts, pictures and analytics from their makers. With this the browser refuses to.
_THIS_SERVER_ONLY = (
    b"content-security-policy",
    b"default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; frame-ancestors 'self'",
)


def _self_contained(app: Any) -> Any:
    async def wrapped(scope: Any, receive: Any, send: Any) -> None:
        async def send_with_policy(message: MutableMapping[str, Any]) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), _THIS_SERVER_ONLY]
            await send(message)

        await app(scope, receive, send_with_policy)

    return wrapped


def _behind_password(app: Any, login: str) -> Any:
    """MLflow has no login by default, though whoever reaches it can replace a champion."""
    from starlette.responses import PlainTextResponse

    expected = b"Basic " + base64.b64encode(login.encode())

    async def wrapped(scope: Any, receive: Any, send: Any) -> None:
        headers, answer = dict(scope["headers"]), app
        if not hmac.compare_digest(headers.get(b"authorization", b""), expected):
            challenge = {"WWW-Authenticate": 'Basic realm="cxrflow"'}
            answer = PlainTextResponse("The login is in the file that `cxrflow serve` names.", 401, challenge)
        elif b"origin" in headers and headers[b"origin"].partition(b"//")[2] != headers.get(b"host"):
            # A browser adds the login by itself, and MLflow trusts pages from every port of this machine.
            answer = PlainTextResponse("Requests from other pages are refused.", 403)
        elif "/mlflow/assistant" in scope["path"]:
            answer = PlainTextResponse("The assistant is off: it would send this store's runs to a model.", 403)
        await answer(scope, receive, send)

    return wrapped


def _prefect_app() -> Any:
    from prefect.server.api import collections
    from prefect.server.api.server import create_app

    async def bundled_view(view: str) -> Any:
        path = Path(collections.__file__).parent / "collections_data" / "views" / f"{view}.json"
        if view not in collections.KNOWN_VIEWS or not path.exists():
            raise KeyError(view)
        return json.loads(path.read_text("utf-8"))

    # For the work pool pages, Prefect asks GitHub before it falls back to this copy. No setting stops that.
    collections.get_collection_view = bundled_view
    return _self_contained(create_app(final=True))


def _mlflow_app(store_root: str) -> Any:
    os.environ.update(
        MLFLOW_MODEL_CATALOG_URI="", MLFLOW_ENABLE_AI_GATEWAY="false", MLFLOW_SERVER_ENABLE_JOB_EXECUTION="false"
    )
    warnings.filterwarnings("ignore", module="mlflow")
    from ..tasks.store.layout import Store
    from ..tasks.training.artifact_root import SCHEME
    from ..tasks.training.tracking import connected, experiment_id, local_uri

    store = Store(Path(store_root))
    with connected(store) as client:
        experiment_id(store, client)
    # It logs an error for every picture, as the UI first asks for a presigned link.
    logging.getLogger("mlflow.server.handlers").setLevel(logging.CRITICAL)
    # What `mlflow server` hands its workers.
    os.environ["_MLFLOW_SERVER_FILE_STORE"] = os.environ["_MLFLOW_SERVER_REGISTRY_STORE"] = local_uri(store)
    os.environ["_MLFLOW_SERVER_ARTIFACT_ROOT"] = SCHEME + store.mlflow_artifacts.name
    from mlflow.server.asgi import app
    from mlflow.server.handlers import initialize_backend_stores

    initialize_backend_stores()
    return _self_contained(_behind_password(app, os.environ.pop(LOGIN_VARIABLE)))


if __name__ == "__main__":
    if sys.argv[2] == "prefect":
        serve_app(_prefect_app)
    else:
        # MLflow's start-up hook only tidies up after its assistant, in Docker.
        serve_app(lambda: _mlflow_app(sys.argv[3]), lifespan=False)
