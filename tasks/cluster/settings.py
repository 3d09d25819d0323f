"""The `[cluster]` settings."""

import re

from pydantic import PositiveFloat, PositiveInt, field_validator

from ..section import Section

_HOST_AND_PORT = re.compile(r"([\w.-]+|\[[0-9a-fA-F:]+\]):(\d{1,5})")


class ClusterSettings(Section):
    address: str = ""
    """The head of a Ray cluster, such as "10.0.0.5:6379", whose nodes then read the films and label the reports.
    This machine must be one of them, and each must see the exports at the same paths. Empty: work on this machine."""
    inbox_is_shared: bool = False
    """Every node sees the inbox of `receive` and `pull` at the same path too. Otherwise this machine reads it."""
    films_per_batch: PositiveInt = 32
    """What a core of the cluster is given at a time, and reads again if its node is lost."""
    reports_per_batch: PositiveInt = 2000
    """The same, for labelling."""
    seconds_without_nodes: PositiveFloat = 60
    """A run stops when the cluster has had no core for this long."""

    @field_validator("address")
    @classmethod
    def _host_and_port(cls, address: str) -> str:
        if address and not ((parts := _HOST_AND_PORT.fullmatch(address)) and 0 < int(parts[2]) < 2**16):
            raise ValueError('give the host and port of the Ray head, such as "10.0.0.5:6379", without "ray://"')
        return address
