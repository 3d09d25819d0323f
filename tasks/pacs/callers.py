"""Who may send files."""

import ipaddress
import socket
from collections.abc import Iterable
from dataclasses import dataclass

from ..errors import CxrflowError
from .address import checked_ae_title

Network = ipaddress.IPv4Network | ipaddress.IPv6Network


@dataclass(frozen=True, repr=False)
class Caller:
    title: str
    networks: tuple[Network, ...]

    def is_at(self, host: str) -> bool:
        address = ipaddress.ip_address(host)
        address = getattr(address, "ipv4_mapped", None) or address
        return any(address in network for network in self.networks)


def callers_from(rules: Iterable[str]) -> list[Caller]:
    """Each rule is `TITLE@ADDRESS`, `TITLE@NETWORK/BITS` or `TITLE@HOST`. A title alone is allowed from loopback."""
    callers = []
    for rule in rules:
        title, place = rule.rsplit("@", 1) if "@" in rule else (rule, None)
        networks = _networks("127.0.0.0/8") + _networks("::1") if place is None else _networks(place.strip("[]"))
        callers.append(Caller(checked_ae_title(title), networks))
    return callers


def _networks(place: str) -> tuple[Network, ...]:
    try:
        if not place or ":" in place or "/" in place or place.replace(".", "").isdecimal():
            return (ipaddress.ip_network(place, strict=False),)
        return tuple({ipaddress.ip_network(found[4][0]) for found in socket.getaddrinfo(place, None)})
    except (ValueError, OSError):
        raise CxrflowError(
            "A caller's address is not an IP address, a network or a known host. Write it as PACS@10.1.2.3."
        ) from None
