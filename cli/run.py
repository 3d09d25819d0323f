"""`cxrflow run`."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import click

from ..tasks.errors import CxrflowError
from .ingest import check_audit, requested, summary_on_failure
from .options import exports_argument, json_option, print_json, store_option
from .summaries import print_ingest, print_models, print_next_steps


@click.command()
@exports_argument
@store_option
@click.option(
    "--preset", type=click.Choice(["paper", "tuned", "small"]), help="Default: tuned with a GPU, small without."
)
@json_option
def run(exports: tuple[Path, ...], store: Path, preset: str | None, as_json: bool) -> None:
    """Ingest, then train CONAF, RAMAF and the fine-grained net."""
    run_pipeline(exports, store, as_json, preset=preset)


def run_pipeline(
    exports: Sequence[Path], store: Path, as_json: bool, *, preset: str | None = None, demo: bool = False
) -> None:
    from ..tasks.ingest.request import check_something_to_read
    from ..tasks.store.layout import Store

    check_something_to_read(Store(store), exports)
    with summary_on_failure(as_json), requested(Store(store), exports) as request:
        from ..flows.run import run_all_flow
        from ..flows.runtime import run_flow

        result = run_flow(run_all_flow, store=str(store.absolute()), request=request, preset=preset, demo=demo)
    if as_json:
        print_json(asdict(result))
    else:
        print_ingest(result.ingest)
        print_models(result, demo=demo)
        print_next_steps(store, trained=bool(result.models))
    check_audit(result.ingest)
    if result.untrained:
        raise CxrflowError(f"The ingest is complete, but there is too little data for {', '.join(result.untrained)}.")
