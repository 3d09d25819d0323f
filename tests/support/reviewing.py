"""Copies of a store that a test may change, and a reviewer's edits of an exported sheet."""

import csv
import shutil
from copy import copy

from click.testing import CliRunner

from cxrflow.cli.main import cxrflow
from cxrflow.tasks.store.layout import Store


def copied(site, key, folder, monkeypatch, name="store"):
    """With a copy of the key and the private folder, and an empty export."""
    shutil.copytree(key.parent, folder / "keys")
    monkeypatch.setenv("CXRFLOW_KEY_FILE", str(folder / "keys" / key.name))
    own = copy(site)
    own.folder, own.export = folder, folder / "export"
    own.export.mkdir()
    own.store = Store(shutil.copytree(site.store.root, folder / name, symlinks=True))
    return own


def command(site, *arguments):
    """What it prints. It runs in this process, which has loaded the libraries already."""
    ran = CliRunner().invoke(cxrflow, [*map(str, arguments), "--store", str(site.store.root)], catch_exceptions=False)
    assert ran.exit_code == 0, ran.output
    return ran.stdout


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, rows, encoding="utf-8", **dialect):
    with path.open("w", newline="", encoding=encoding) as file:
        writer = csv.DictWriter(file, list(dict.fromkeys(column for row in rows for column in row)), **dialect)
        writer.writeheader()
        writer.writerows(rows)
    return path
