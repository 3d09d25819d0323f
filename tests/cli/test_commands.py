import json
import os
import socket
import subprocess
import sys

import pytest

from cxrflow.cli.audit import audit
from cxrflow.cli.catalogue import mine
from cxrflow.cli.label_train import train
from cxrflow.cli.main import COMMANDS
from cxrflow.cli.report import report as report_command
from cxrflow.cli.sql import sql
from cxrflow.cli.summaries import print_ingest
from cxrflow.tasks.schedule.journal import read_runs
from cxrflow.tasks.store.workspace import prepare_store
from support.site import NODULE, Site, cxrflow, report


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("filled"))
    site.table("ris.csv", report(1, NODULE))
    site.ingest()
    return site


@pytest.mark.parametrize("arguments", [["--help"], ["sql", "FROM exams"], ["trace", "ACC00001"]], ids=lambda a: a[0])
def test_quick_commands_import_nothing_heavy(filled, arguments):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1", "CXRFLOW_STORE": str(filled.store.root)}
    ran = cxrflow(*arguments, env=environment)
    imported = {line.split("|")[-1].strip() for line in ran.stderr.splitlines()}
    assert ran.returncode == 0
    assert "click" in imported
    assert not imported & {"torch", "prefect", "mlflow", "spacy", "pandas", "pydicom"}


def test_help_lists_every_command():
    listed = cxrflow("--help").stdout.partition("Commands:")[2]
    assert set(COMMANDS) <= set(listed.split())
    assert "..." not in listed


@pytest.mark.parametrize("command", [audit, mine, train, report_command, sql], ids=lambda command: command.name)
def test_every_command_names_its_output_alike(command):
    assert any({"--output", "--out", "-o"} <= set(option.opts) for option in command.params)


def test_one_of_a_thing_is_singular(filled, capsys):
    print_ingest(filled.ingest(dry_run=True))
    printed = capsys.readouterr().out
    assert "0 films, 1 report, 0 boxes" in printed and "1 report without a film" in printed


@pytest.mark.parametrize("command", ["ingest", "run"])
def test_a_missing_export_is_a_failed_night_unless_it_was_typed_at_a_terminal(site, command):
    prepare_store(site.store)
    arguments = [sys.executable, "-m", "cxrflow.cli", command, site.export / "gone", "--store", site.store.root]
    screen, terminal = os.openpty()
    with os.fdopen(screen, "rb"), os.fdopen(terminal, "wb"):
        assert subprocess.run(arguments, stderr=terminal, check=False).returncode == 1
    assert read_runs(site.store, "ingest") == []
    assert subprocess.run(arguments, capture_output=True, check=False).returncode == 1
    assert [run.outcome for run in read_runs(site.store, "ingest")] == ["failed"]


def test_sql_prints_a_table_or_json(filled):
    query = ["sql", "SELECT class FROM exam_labels", "--store", filled.store.root]
    assert "lesion" in cxrflow(*query).stdout
    assert json.loads(cxrflow(*query, "--json").stdout) == {"columns": ["class"], "rows": [["lesion"]]}


def test_trace_answers_for_each_accession_number(filled):
    ran = cxrflow("trace", "acc00001", "it's unknown", "--json", "--store", filled.store.root)
    known, unknown = map(json.loads, ran.stdout.splitlines())
    assert known["exam_id"] == filled.value("SELECT exam_id FROM exams")
    assert (unknown["accession"], unknown["exam_id"], unknown["image_ids"]) == ("it's unknown", None, [])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sql", "DELETE FROM exams"], "read-only"),
        (["sql", "FROM nothing"], "SHOW TABLES"),
        (["sql", "FROM exams", "--store", "nowhere"], "holds no labels.duckdb"),
        (["trace", "A1", "--store", "nowhere"], "is not a store"),
        (["ingest", "nowhere"], "does not exist"),
        (["ingst"], "Did you mean 'ingest'"),
        (["sql", "FROM exams", "--store", "x" * 300], "File name too long"),
        (["forget"], "Give a patient ID"),
    ],
)
def test_a_wrong_call_gives_one_message_and_no_traceback(filled, arguments, message):
    ran = cxrflow(*arguments, env=os.environ | {"CXRFLOW_STORE": str(filled.store.root)}, cwd=filled.folder)
    assert ran.returncode != 0
    assert message in ran.stderr
    assert "Traceback" not in ran.stderr
    assert not (filled.folder / "nowhere").exists()


def test_a_prefect_server_that_is_down_is_named(filled):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        environment = os.environ | {"PREFECT_API_URL": f"http://127.0.0.1:{closed.getsockname()[1]}/api"}
        ran = cxrflow("ingest", filled.export, "--store", filled.store.root, env=environment)
    assert (ran.returncode, "PREFECT_API_URL does not answer" in ran.stderr) == (1, True)
