"""`cxrflow serve`."""

from pathlib import Path
from typing import Any

import click

from .options import exports_argument, store_option

_PORT = click.IntRange(0, 65535)


@click.command()
@exports_argument
@store_option
@click.option("--cron", metavar="EXPRESSION", help='When a night starts. Default: "0 2 * * *".')
@click.option("--timezone", metavar="NAME", help="Such as Europe/London. Default: this machine's.")
@click.option("--retrain-after", type=int, metavar="FILMS", help="Retrain after this many new labelled films.")
@click.option("--score/--no-score", default=None, help="Score each night's new films with the champions.")
@click.option("--gpu-pool", metavar="POOL", help="Send retraining to this Prefect work pool.")
@click.option("--prefect-port", type=_PORT, default=4200, show_default=True, help="Unused with PREFECT_API_URL.")
@click.option("--mlflow-port", type=_PORT, default=5000, show_default=True, help="Unused with MLFLOW_TRACKING_URI.")
@click.option("--worker", metavar="POOL", help="Serve no store: train what is sent to this pool at PREFECT_API_URL.")
def serve(
    exports: tuple[Path, ...], store: Path, prefect_port: int, mlflow_port: int, worker: str | None, **options: Any
) -> None:
    """Ingest every night and retrain, with Prefect's and MLflow's UIs, until stopped.

    Each EXPORT is a folder or a zip archive. Films from `receive`, and from a PACS that `pull --remember` has named,
    need none. The options stand in for the [schedule] settings of cxrflow.toml.
    """
    given = {name: value for name, value in options.items() if value is not None}
    if worker and (exports or given):
        raise click.UsageError("--worker takes no export and no option of the schedule: give those to the other serve.")
    from ..tasks.schedule.preflight import check_worker, claimed_service
    from ..tasks.store.layout import Store

    if worker is not None:
        check_worker(worker)
        from ..flows.serve import serve_pool

        serve_pool(worker)
    else:
        with claimed_service(Store(store.resolve()), exports, given) as service:
            from ..flows.serve import serve_store

            serve_store(service, prefect_port, mlflow_port)
