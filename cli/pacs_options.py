"""Options that `receive` and `pull` share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_PEM = click.Path(exists=True, dir_okay=False, path_type=Path)

ae_title_option = click.option("--ae-title", default="CXRFLOW", show_default=True, help="This end's AE title.")


def tls_options(ca_help: str) -> Callable[[Any], Any]:
    ca = click.option("--tls-ca", type=_PEM, help=ca_help)
    certificate = click.option("--tls-cert", type=_PEM, help="This end's certificate, as PEM.")
    key = click.option("--tls-key", type=_PEM, help="Its key, unless that is in the same file.")
    return lambda command: ca(certificate(key(command)))
