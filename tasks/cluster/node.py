"""`python -m cxrflow.tasks.cluster.node`: `ray start`, needing a token and contacting nothing beyond the cluster."""

import argparse
import os
import resource
import sys
from pathlib import Path
from unittest.mock import patch

from .environment import QUIET

# Ray's default is 30% of the memory. A batch of films takes 7 MB.
_OBJECT_STORE_BYTES = 1_000_000_000
# Each of these would be one more open port.
_BARE_HEAD = ["--head", "--include-dashboard=false", "--no-monitor"]
_BARE_NODE = {"RAY_enable_metrics_collection": "0", "RAY_AUTH_MODE": "token"}


def main() -> None:
    parser = argparse.ArgumentParser(
        "python -m cxrflow.tasks.cluster.node",
        description="Run a Ray node until it is stopped. Other options go to `ray start`.",
        allow_abbrev=False,
    )
    parser.add_argument("--ip", required=True, help="this machine's address on the cluster's network")
    parser.add_argument("--head", required=True, metavar="IP:PORT", help="the node with this IP becomes the head")
    parser.add_argument("--folder", required=True, type=Path, help="a short path, for Ray's logs and sockets")
    options, others = parser.parse_known_args()
    head_ip, _, port = options.head.rpartition(":")
    if not port.isdecimal():
        parser.error("--head takes an address and a port, such as 10.0.0.5:6379")
    token = Path(os.environ.get("RAY_AUTH_TOKEN_PATH") or Path.home() / ".ray" / "auth_token")
    if not os.access(token, os.R_OK):
        parser.error(f"the cluster's token cannot be read at {token}. Name its file in RAY_AUTH_TOKEN_PATH")
    folder = options.folder.absolute()
    os.environ.update(QUIET | _BARE_NODE, RAY_AUTH_TOKEN_PATH=str(token.absolute()), HOME=_home_in(folder))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    is_head = head_ip.strip("[]") == options.ip
    role = [*_BARE_HEAD, f"--port={port}"] if is_head else [f"--address={options.head}"]
    common = ["--block", f"--temp-dir={folder}", f"--object-store-memory={_OBJECT_STORE_BYTES}", "--num-gpus=0"]
    _start(options.ip, [*role, f"--node-ip-address={options.ip}", *common, *others])


def _home_in(folder: Path) -> str:
    """Unless its home holds this file, Ray asks cloud metadata services where it runs, even with statistics off."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / "ray_bootstrap_config.yaml").write_text("{}\n")
    return str(folder)


def _start(ip: str, arguments: list[str]) -> None:
    try:
        from ray._private import node, ray_constants, services
        from ray.scripts.scripts import start
    except ImportError:
        sys.exit("Error: Ray is not installed. Install cxrflow with its extra, as in `pip install '.[ray]'`.")
    with (
        # Even with the dashboard and statistics off, the head's API server reports to Ray's makers that they are off.
        patch.object(node.Node, "start_api_server"),
        # No option switches this one off. Clients join through a node of their own.
        patch.object(node.Node, "start_ray_client_server"),
        # `ray start` joins a cluster only with the address look-up on, so in this one process it is answered for it.
        patch.object(ray_constants, "ENABLE_RAY_CLUSTER", True),
        patch.object(services, "node_ip_address_from_perspective", return_value=ip),
    ):
        start(arguments)


if __name__ == "__main__":
    main()
