"""Where a PACS is and how to speak to it. This is private: it is kept beside the key, never in the store."""

import ipaddress
import ssl
from pathlib import Path
from typing import Literal, Self
from urllib.parse import SplitResult, unquote, urlsplit

from pydantic import BaseModel, ConfigDict, PositiveFloat, ValidationError, model_validator

from ..atomic import replacing
from ..errors import CxrflowError

DEFAULT_AE_TITLE = "CXRFLOW"
_REMEMBERED = "pacs.json"
_FORMS = (
    "Write the PACS as dicom://AE_TITLE@HOST:PORT (dicoms:// with TLS), or as its DICOMweb root, https://HOST/PATH."
)


def checked_ae_title(title: str) -> str:
    title = title.strip()
    if not (0 < len(title) <= 16 and title.isascii() and title.isprintable()) or "\\" in title:
        raise CxrflowError("An AE title has 1 to 16 ASCII characters, and no backslash.")
    return title


def host_and_port(text: str) -> tuple[str, int]:
    """`PORT` alone is on loopback."""
    host, _, port = text.rpartition(":")
    if not port.isdecimal() or int(port) > 65535:
        raise CxrflowError("Write the address to listen on as PORT or HOST:PORT.")
    return host.strip("[]") or "127.0.0.1", int(port)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


class Tls(BaseModel):
    """PEM files. The key may be in the certificate's file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    ca: Path | None = None
    certificate: Path | None = None
    key: Path | None = None

    def for_client(self) -> ssl.SSLContext:
        return self._context(ssl.Purpose.SERVER_AUTH)

    def for_server(self) -> ssl.SSLContext:
        """With a CA, callers must show a certificate of it."""
        if not self.certificate:
            raise CxrflowError("Listening with TLS needs a certificate. Give --tls-cert and --tls-key.")
        context = self._context(ssl.Purpose.CLIENT_AUTH)
        context.verify_mode = ssl.CERT_REQUIRED if self.ca else ssl.CERT_NONE
        return context

    def _context(self, purpose: ssl.Purpose) -> ssl.SSLContext:
        try:
            context = ssl.create_default_context(purpose, cafile=self.ca)
            if self.certificate:
                # Without a password OpenSSL would prompt for one, and a service would wait for ever.
                context.load_cert_chain(self.certificate, self.key, password="")
        except OSError:
            raise CxrflowError(
                "The TLS files cannot be loaded. Each must be readable PEM, and the key must be the certificate's, "
                "with no password."
            ) from None
        return context


class Pacs(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    url: str
    method: Literal["get", "move"] = "get"
    ae_title: str = DEFAULT_AE_TITLE
    """Ours."""
    listen: str | None = None
    """Where a C-MOVE's files are received. Without it they go to a running `cxrflow receive`."""
    allow: tuple[str, ...] = ()
    """Who may send those files, besides the PACS's own title and address."""
    tls: Tls = Tls()
    plain_http: bool = False
    rate: PositiveFloat = 10
    """Requests a second."""
    timeout: PositiveFloat = 120

    def __repr__(self) -> str:
        return "Pacs()"

    @model_validator(mode="after")
    def _check(self) -> Self:
        try:
            parts, port = self.parts, self.parts.port
        except ValueError:
            raise CxrflowError(_FORMS) from None
        if parts.password or (self.is_web and parts.username):
            raise CxrflowError("Keep credentials out of the address: set CXRFLOW_PACS_USER and CXRFLOW_PACS_PASSWORD.")
        is_dicom = parts.scheme in ("dicom", "dicoms") and parts.username and port
        if not parts.hostname or parts.query or not (self.is_web or is_dicom):
            raise CxrflowError(_FORMS)
        checked_ae_title(self.ae_title)
        if is_dicom:
            checked_ae_title(self.called_title)
        if self.tls != Tls() and not self.uses_tls:
            raise CxrflowError("The TLS options need an address that starts with dicoms:// or https://.")
        if parts.scheme == "http" and not (self.plain_http or is_loopback(parts.hostname)):
            raise CxrflowError("http:// sends films and passwords unencrypted. Use https://, or give --plain-http.")
        if (self.is_web and self.method == "move") or ((self.listen or self.allow) and self.method != "move"):
            raise CxrflowError("--listen and --allow go with --method move, and that with a dicom:// address.")
        return self

    @property
    def parts(self) -> SplitResult:
        return urlsplit(self.url)

    @property
    def is_web(self) -> bool:
        return self.parts.scheme in ("http", "https")

    @property
    def uses_tls(self) -> bool:
        return self.parts.scheme in ("dicoms", "https")

    @property
    def called_title(self) -> str:
        return unquote(self.parts.username or "")


def remember(private_folder: Path, pacs: Pacs | None) -> None:
    path = private_folder / _REMEMBERED
    if pacs is None:
        path.unlink(missing_ok=True)
        return
    with replacing(path) as partial:
        partial.touch(mode=0o600)
        partial.write_text(pacs.model_dump_json(indent=2))


def is_remembered(private_folder: Path) -> bool:
    """Even if the file is damaged."""
    return (private_folder / _REMEMBERED).exists()


def remembered(private_folder: Path) -> Pacs | None:
    path = private_folder / _REMEMBERED
    try:
        return Pacs.model_validate_json(path.read_bytes()) if path.exists() else None
    except ValidationError:
        raise CxrflowError(f"{path} is damaged. Write it again with `cxrflow pull PACS --remember`.") from None
