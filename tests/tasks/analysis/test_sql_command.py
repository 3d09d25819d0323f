import csv
import io
import json

import duckdb
import pyarrow.parquet as pq
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from cxrflow.cli.sql import sql
from cxrflow.tasks.analysis.examples import example_queries
from cxrflow.tasks.analysis.export import export
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.labels.tools.cells import as_text
from cxrflow.tasks.store.relabel import relabel

CLASSES = "SELECT class, count(*) AS exams FROM exam_labels GROUP BY 1 ORDER BY 1 LIMIT 2"
RECORDS = [{"class": "lesion", "exams": 1}, {"class": "normal", "exams": 2}]
READERS = {
    "csv": lambda data: [row | {"exams": int(row["exams"])} for row in csv.DictReader(io.StringIO(data.decode()))],
    "parquet": lambda data: pq.read_table(io.BytesIO(data)).to_pylist(),
    "json": json.loads,
    "jsonl": lambda data: [json.loads(line) for line in data.splitlines()],
}


def run(site, *arguments, **options):
    arguments = [*map(str, arguments), "--store", str(site.store.root)]
    return CliRunner().invoke(sql, arguments, catch_exceptions=False, **options)


@pytest.mark.parametrize("name", READERS)
def test_each_format_goes_to_a_file_or_to_standard_output(archive, name, tmp_path):
    path = tmp_path / "new folder" / f"Ann's [1].{name.upper()}"
    summary = json.loads(run(archive, CLASSES, "-o", path, "--json").stdout)
    assert summary == {"output": str(path), "format": name, "columns": ["class", "exams"], "rows": 2}
    assert READERS[name](path.read_bytes()) == RECORDS
    assert list(path.parent.iterdir()) == [path]
    assert READERS[name](run(archive, CLASSES, "--format", name).stdout_bytes) == RECORDS
    assert READERS[name](run(archive, f"FROM ({CLASSES}) WHERE false", "--format", name).stdout_bytes) == []


def test_json_holds_every_row_of_a_long_answer(archive):
    answer = json.loads(run(archive, "SELECT range AS n, DATE '2020-01-02' AS n FROM range(25000)", "--json").stdout)
    assert answer == {"columns": ["n", "n"], "rows": [[n, "2020-01-02"] for n in range(25000)]}


@given(st.lists(st.text("=+-@1a ,\"'\n\té", min_size=1), min_size=1))
def test_a_csv_cell_is_never_a_formula_and_otherwise_unchanged(tmp_path, cells):
    with duckdb.connect() as database:
        database.execute('CREATE TABLE cells AS SELECT unnest(?) AS "=name", -1.5 AS number', [cells])
        export(database, database.table("cells"), tmp_path / "cells.csv", "csv")
    with (tmp_path / "cells.csv").open(newline="", encoding="utf-8") as file:
        assert list(csv.reader(file)) == [["'=name", "number"], *([as_text(cell), "-1.5"] for cell in cells)]


@pytest.mark.parametrize("name", READERS)
def test_a_query_that_fails_halfway_leaves_the_old_file(archive, name, tmp_path):
    path = tmp_path / f"answer.{name}"
    path.write_text("yesterday's")
    with pytest.raises(CxrflowError, match="too late"):
        run(archive, "SELECT if(range < 300000, range, error('too late')) FROM range(300001)", "-o", path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["yesterday's"]


def test_examples_are_listed_shown_and_run(archive):
    assert [line.split()[0] for line in run(archive, "--examples").stdout.splitlines()] == list(example_queries())
    shown = run(archive, "--examples", "pneumothorax_by_side").stdout
    for ran in (run(archive, "pneumothorax_by_side", "--json"), run(archive, "-", "--json", input=shown)):
        assert json.loads(ran.stdout)["rows"] == [["left", 1]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_of_sql_is_read_as_editors_save_it(archive, encoding, tmp_path):
    (tmp_path / "mine.SQL").write_bytes("-- Mine\r\nSELECT 'café';\r\n-- Done\r\n".encode(encoding))
    assert json.loads(run(archive, tmp_path / "mine.SQL", "--json").stdout)["rows"] == [["café"]]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "Give a query"),
        (["class_balanc"], "Did you mean class_balance"),
        (["SELECT 'caf\udce9'"], "not UTF-8"),
        (["nowhere.sql"], "Cannot read nowhere.sql"),
        (["FROM exams", "-o", "exams.xlsx"], "End the file's name in .csv"),
        (["FROM exams", "--format", "csv", "--json"], "both print"),
        (["/* nothing */", "--format", "csv"], "no table"),
        (["FROM exams", "-o", "file/exams.csv"], "Cannot write"),
        (["FROM query", "--json"], "SHOW TABLES"),
        (["prevalance"], "Did you mean prevalence"),
        (['FROM exam_labels WHERE class = "lesion"'], "single quotes"),
    ],
)
def test_a_wrong_call_names_its_cause(archive, arguments, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    with pytest.raises(CxrflowError, match=message):
        run(archive, *arguments)


def test_a_table_is_shown_by_its_name(archive):
    assert run(archive, "Ingests").stdout == run(archive, "FROM ingests").stdout != ""


def test_a_written_list_of_tables_is_the_stores_own(archive):
    assert run(archive, "SHOW TABLES", "--format", "csv").stdout.split()[1:] == archive.column("SHOW TABLES")


def test_json_has_numbers_as_numbers_and_null_for_what_is_none(archive):
    query = "SELECT 1.5 AS a, 0 / 0 AS b, (1 / 0)::FLOAT AS c, 1 / 4 AS d"
    assert json.loads(run(archive, query, "--json").stdout)["rows"] == [[1.5, None, None, 0.25]]
    assert json.loads(run(archive, query, "--format", "json").stdout) == [{"a": 1.5, "b": None, "c": None, "d": 0.25}]


def test_an_old_export_can_be_rid_of_exams_that_have_left_the_store(archive, tmp_path):
    path = tmp_path / "old.csv"
    path.write_text(f"exam_id,mine\n{archive.exam[1]},007\n{'e' * 32},erased\n")
    run(archive, f"FROM read_csv('{path}', all_varchar = true) SEMI JOIN exams USING (exam_id)", "-o", path)
    assert path.read_text() == f"exam_id,mine\n{archive.exam[1]},007\n"


def test_the_dictionary_goes_to_a_file_and_no_option_is_passed_over(archive, tmp_path):
    run(archive, "--dictionary", "-o", tmp_path / "ours.md")
    assert (tmp_path / "ours.md").read_text("utf-8") == run(archive, "--dictionary").stdout != ""
    for arguments in (["--dictionary", "--json"], ["--dictionary", "exams"], ["--examples", "-o", tmp_path / "a.csv"]):
        assert run(archive, *arguments).exit_code == 2


def test_nothing_is_written_into_the_store(archive):
    with pytest.raises(CxrflowError, match="inside the store"):
        run(archive, "FROM exams", "-o", archive.store.shards / "exams.parquet")


def test_a_store_of_the_last_release_says_how_to_get_the_views(archive_copy):
    with duckdb.connect(archive_copy.store.database) as database:
        database.execute("DROP VIEW nightly_counts")
    for arguments in (["last_nights"], ["--dictionary"]):
        with pytest.raises(CxrflowError, match="cxrflow relabel"):
            run(archive_copy, *arguments)
    relabel(archive_copy.store)
    assert "completed" in run(archive_copy, "last_nights", "--json").stdout
