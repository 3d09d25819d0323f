import datetime as dt
import shutil
import subprocess
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from cxrflow.cli.main import cxrflow
from cxrflow.tasks.pacs.inbox import Inbox
from cxrflow.tasks.store.workspace import prepare_store


@pytest.fixture
def inbox(site):
    return Inbox(prepare_store(site.store))


@pytest.fixture
def command(site):
    """Runs in this process, which spares each call the imports."""
    return lambda *arguments, **options: CliRunner().invoke(
        cxrflow, [*map(str, arguments), "--store", str(site.store.root)], **options
    )


@pytest.fixture
def calendar(monkeypatch):
    """A pull takes `calendar.today` for the date."""
    calendar = SimpleNamespace(today=dt.date(2019, 3, 20))
    monkeypatch.setattr(
        "cxrflow.tasks.pacs.pull.dt", SimpleNamespace(date=SimpleNamespace(today=lambda: calendar.today))
    )
    return calendar


@pytest.fixture(scope="session")
def pem(tmp_path_factory):
    """A private CA with two certificates for loopback, and a stranger's own."""
    if not shutil.which("openssl"):
        pytest.skip("Needs openssl.")
    folder = tmp_path_factory.mktemp("pem")

    def make(name, *options):
        files = SimpleNamespace(cert=folder / f"{name}.crt", key=folder / f"{name}.key")
        new = ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2", "-subj", f"/CN={name}"]
        subprocess.run([*new, "-out", files.cert, "-keyout", files.key, *options], check=True, capture_output=True)
        return files

    ca = make("ca", "-addext", "keyUsage=keyCertSign")
    loopback = ["-addext", "subjectAltName=IP:127.0.0.1", "-addext", "basicConstraints=CA:FALSE"]
    signed = ["-CA", ca.cert, "-CAkey", ca.key, *loopback]
    return SimpleNamespace(
        ca=ca.cert, pacs=make("pacs", *signed), ours=make("ours", *signed), stranger=make("stranger", *loopback)
    )
