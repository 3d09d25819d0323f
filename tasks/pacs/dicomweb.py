"""A PACS over DICOMweb: QIDO-RS and WADO-RS."""

import os
import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from email.message import Message
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import httpx
from pydicom.tag import Tag

from ..errors import CxrflowError
from .address import Pacs
from .archive import RETURNED, SMALLEST_CAP, UID_OF, Answer, Level, Match, Pace, Setback, TooBroad, disk_full
from .inbox import Letterbox
from .multipart import BrokenBody, PartTooLarge, parts_of

CREDENTIALS = "pacs-credentials.toml"
_PAGE = 200
"""Some servers refuse a higher limit."""
_LONGEST_WAIT = 300
_AS_STORED = 'multipart/related; type="application/dicom"; transfer-syntax=*'
_TAGS = {keyword: f"{Tag(keyword):08X}" for keywords in RETURNED.values() for keyword in keywords}


class WebArchive:
    def __init__(self, pacs: Pacs, letterbox: Letterbox, pace: Pace, private_folder: Path) -> None:
        self._letterbox, self._pace, self._private_folder = letterbox, pace, private_folder
        # A proxy from the environment, or a redirect, would show patients and credentials to another host.
        self._client = httpx.Client(
            base_url=pacs.url,
            verify=pacs.tls.for_client(),
            timeout=pacs.timeout,
            trust_env=False,
            headers={"Accept-Encoding": "identity"},
        )

    def close(self) -> None:
        self._client.close()

    def find(self, level: Level, keys: Mapping[str, str], most: int | None = None) -> Answer:
        """A server may make pages shorter than was asked, so it is asked until a page brings nothing new."""
        keys, path = dict(keys), "studies"
        if level != "STUDY":
            path = _path(keys.pop("StudyInstanceUID"), keys.pop("SeriesInstanceUID", None))
            path += "/series" if level == "SERIES" else "/instances"
        fields = ",".join(_TAGS[keyword] for keyword in RETURNED[level])
        query = keys | {"includefield": fields, "limit": min(most or _PAGE, _PAGE)}
        found: dict[str, Match] = {}
        offset = 0
        while True:
            page = self._pace(lambda offset=offset: self._page(level, path, query | {"offset": offset}))
            known, offset = len(found), offset + len(page.matches)
            found |= {match[UID_OF[level]]: match for match in page.matches}
            if len(found) == known or (most and len(found) >= most) or (offset < SMALLEST_CAP and not page.is_cut):
                return Answer(list(found.values()), page.is_cut)

    def retrieve(self, study_uid: str, series_uid: str | None) -> int:
        return self._pace(lambda: self._retrieve(_path(study_uid, series_uid)))

    def retrieve_together(self, study_uids: Sequence[str]) -> None:
        """WADO-RS takes one study at a time."""

    def _page(self, level: Level, path: str, query: Mapping[str, Any]) -> Answer:
        # Orthanc does not decode a query, so nothing is escaped that need not be.
        with self._get(
            f"{path}?{urlencode(query, safe='*,/:', quote_via=quote)}", "application/dicom+json"
        ) as response:
            try:
                results = response.json() if response.read().strip() else []
                matches = [{name: _text(result.get(_TAGS[name])) for name in RETURNED[level]} for result in results]
            except (ValueError, AttributeError, TypeError):
                raise CxrflowError("The server's answer is not DICOM JSON. Check the DICOMweb root's path.") from None
        return Answer(matches, bool(re.search("additional results|exceed", response.headers.get("Warning", ""))))

    def _retrieve(self, path: str) -> int:
        before = self._letterbox.files
        with self._get(path, _AS_STORED) as response:
            header = Message()
            header["Content-Type"] = response.headers.get("Content-Type", "")
            try:
                for part in parts_of(response.iter_bytes(), header.get_boundary("").encode(), self._letterbox.largest):
                    self._put(part)
            except BrokenBody:
                raise Setback("The server's answer ended early, or is not multipart.") from None
            except PartTooLarge:
                raise Setback("A file is larger than `limits.max_file_bytes`.") from None
        if response.status_code == httpx.codes.PARTIAL_CONTENT:
            raise Setback("The server could send only some of the files.")
        return self._letterbox.files - before

    def _put(self, content: bytes) -> None:
        try:
            self._letterbox.put(content)
        except OSError:
            if self._letterbox.is_full:
                raise disk_full() from None
            raise

    @contextmanager
    def _get(self, path: str, accept: str) -> Iterator[httpx.Response]:
        """httpx's errors quote the URL, which holds UIDs and accession numbers."""
        credentials, headers = _credentials(self._private_folder), {"Accept": accept}
        if token := credentials.get("token"):
            headers["Authorization"] = f"Bearer {token.strip()}"
        auth = (credentials["user"], credentials.get("password", "")) if "user" in credentials and not token else None
        try:
            with self._client.stream("GET", path, headers=headers, auth=auth) as response:
                _check(response, is_of_one_study=path.startswith("studies/"))
                yield response
        except httpx.TransportError as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise CxrflowError(
                    "The server's certificate is not trusted, or is for another host. Name its CA with --tls-ca."
                ) from None
            raise Setback(
                f"The server cannot be reached ({type(error).__name__}). Check its address, and whether it needs "
                "--tls-cert."
            ) from None


def _check(response: httpx.Response, is_of_one_study: bool) -> None:
    code = response.status_code
    if code == httpx.codes.FORBIDDEN and is_of_one_study:
        raise Setback("The server forbids a study (403): it is sealed, or these credentials may only search.")
    if code == httpx.codes.REQUEST_ENTITY_TOO_LARGE:
        raise TooBroad("The server refuses a request as too broad (413).")
    if code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
        raise CxrflowError(
            f"The server refused the credentials ({code}). Set CXRFLOW_PACS_TOKEN, or CXRFLOW_PACS_USER and "
            f"CXRFLOW_PACS_PASSWORD, or write {CREDENTIALS} in the private folder."
        )
    if httpx.codes.is_redirect(code):
        raise CxrflowError("The server redirects, and cxrflow does not follow. Give the final DICOMweb root.")
    if not response.is_success:
        wait = response.headers.get("Retry-After", "")
        advice = " Check the DICOMweb root's path." if code in (httpx.codes.BAD_REQUEST, httpx.codes.NOT_FOUND) else ""
        raise Setback(f"The server answered {code}.{advice}", min(int(wait), _LONGEST_WAIT) if wait.isdecimal() else 0)


def _credentials(private_folder: Path) -> dict[str, str]:
    """Read for each request, so that a token can be renewed during a long pull."""
    names, path = ("user", "password", "token"), private_folder / CREDENTIALS
    given = {name: value for name in names if (value := os.environ.get(f"CXRFLOW_PACS_{name.upper()}"))}
    if given or not path.exists():
        return given
    try:
        given = tomllib.loads(path.read_text("utf-8-sig"))
        if given.keys() <= set(names) and all(isinstance(value, str) for value in given.values()):
            return given
    except ValueError:
        pass
    raise CxrflowError(f'{path} must hold the lines user = "…" and password = "…", or token = "…".')


def _path(study_uid: str, series_uid: str | None) -> str:
    path = f"studies/{quote(study_uid, safe='')}"
    return path if series_uid is None else f"{path}/series/{quote(series_uid, safe='')}"


def _text(element: Mapping[str, Any] | None) -> str:
    found = [value for value in (element or {}).get("Value") or () if value is not None]
    texts = (str(value.get("Alphabetic", "") if isinstance(value, dict) else value) for value in found)
    return "\\".join(text.strip(" \0") for text in texts)
