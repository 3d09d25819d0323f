"""What servers do that Orthanc does not."""

import datetime as dt
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.pacs.address import Pacs
from cxrflow.tasks.pacs.multipart import BrokenBody, PartTooLarge, parts_of
from cxrflow.tasks.pacs.pull import pulling
from support.dicom import to_bytes
from support.pacs import held, tiny

DAY = dt.date(2019, 3, 14)


def multipart(*parts):
    return (
        b"".join(b"--edge\r\nContent-Type: application/dicom\r\n\r\n" + part + b"\r\n" for part in parts) + b"--edge--"
    )


class Server(BaseHTTPRequestHandler):
    """Gives pages of five, no counts of instances, and first the `troubles` that it is told to."""

    def do_GET(self):
        url, server = urlsplit(self.path), self.server
        path, offset = url.path.strip("/").split("/"), int(parse_qs(url.query).get("offset", [0])[0])
        server.authorisations.add(self.headers["Authorization"])
        films = [film for film in server.films if path[1:2] in ([], [film.StudyInstanceUID])]
        if len(path) == 4:
            trouble = server.troubles.pop(0) if server.troubles else None
            body = multipart(*map(to_bytes, films))
            headers = {"Content-Type": 'multipart/related; boundary="edge"', "Retry-After": "7", "Location": "/other"}
            self.answer(trouble if isinstance(trouble, int) else 200, body[:-40] if trouble == "cut" else body, headers)
        elif page := films[offset : offset + 5]:
            results = json.dumps([film.to_json_dict() for film in page])
            self.answer(200, results.replace('7001"', f'7001{server.padding}"').encode(), {})
        else:
            self.answer(204, b"", {})

    def answer(self, code, body, headers):
        self.send_response(code)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    with HTTPServer(("127.0.0.1", 0), Server) as server:
        server.films, server.troubles, server.authorisations, server.pauses = [tiny(1)], [], set(), []
        server.padding = ""
        monkeypatch.setattr("cxrflow.tasks.pacs.archive.time.sleep", server.pauses.append)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def pull(site, server):
    with pulling(site.store, Pacs(url=f"http://127.0.0.1:{server.server_port}", rate=10_000)) as run:
        run.days(DAY, DAY)
    return run.summary


def test_short_pages_are_followed_with_a_token_and_past_no_proxy(site, server, inbox, monkeypatch):
    monkeypatch.setenv("CXRFLOW_PACS_TOKEN", "t0ken")
    monkeypatch.setenv("HTTP_PROXY", "unusable://")
    server.films = [tiny(seed) for seed in range(12)]
    assert (pull(site, server).files, len(held(inbox)), server.authorisations) == (12, 12, {"Bearer t0ken"})
    assert pull(site, server).files == 0


def test_a_busy_server_is_given_the_time_that_it_asks_for(site, server):
    server.troubles = [429, 503]
    assert (pull(site, server).files, server.pauses.count(7)) == (1, 2)


@pytest.mark.parametrize(("trouble", "files"), [("cut", 0), (206, 1), (500, 0)])
def test_a_broken_answer_is_tried_again_by_the_next_pull(site, server, inbox, trouble, files):
    server.troubles = [trouble] * 3
    assert (pull(site, server).failed, len(inbox.files())) == (1, files)
    assert pull(site, server).fetched == 1


def test_a_server_that_fails_throughout_is_left_alone(site, server):
    server.films, server.troubles = [tiny(seed) for seed in range(12)], [500] * 36
    with pytest.raises(CxrflowError, match="in a row"):
        pull(site, server)
    assert len(server.troubles) == 6


def test_a_sealed_study_fails_alone(site, server):
    server.films, server.troubles = [tiny(1), tiny(2)], [403] * 3
    summary = pull(site, server)
    assert (summary.failed, summary.fetched) == (1, 1)


def test_a_padded_uid_is_asked_for_without_its_padding(site, server):
    server.padding = "\\u0000"
    assert pull(site, server).files == 1


def test_a_redirect_is_not_followed(site, server):
    server.troubles = [302]
    with pytest.raises(CxrflowError, match="redirects"):
        pull(site, server)


@given(
    st.lists(st.lists(st.sampled_from([b"\r\n", b"--", b"--edg", b"\0"])).map(b"".join), min_size=1), st.integers(1, 40)
)
def test_parts_survive_any_chunking_and_a_cut_is_noticed(parts, size):
    body = multipart(*parts)
    chunks = [body[start : start + size] for start in range(0, len(body), size)]
    assert list(parts_of(chunks, b"edge", 10_000)) == parts
    with pytest.raises(BrokenBody):
        list(parts_of([body[:-size]], b"edge", 10_000))


def test_a_part_without_end_is_given_up():
    with pytest.raises(PartTooLarge):
        list(parts_of(iter(lambda: bytes(10_000), None), b"edge", 10_000))
