import csv
import io
import json
import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import duckdb
import pytest
from click.testing import CliRunner

from cxrflow.cli.label import label
from cxrflow.tasks.analysis.dictionary import data_dictionary
from cxrflow.tasks.analysis.examples import example_queries
from cxrflow.tasks.corrections.importing import import_sheet
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.labels.catalogue import load_catalogue
from support.reviewing import command, write_csv
from support.site import Site, report

ROOT = Path(__file__).parents[3]
CLIENT = """
import duckdb, json, sys
path, queries = json.load(sys.stdin)
opened, other = duckdb.connect(path, read_only=True), duckdb.connect()
other.execute(f"ATTACH '{path}' AS hospital (READ_ONLY)")
if duckdb.__version__ == "1.0.0":
    other.execute("USE hospital")  # It looks for a view's tables in the current database.
names = [name for (name,) in opened.execute("SHOW TABLES").fetchall()]
answers = {name: other.execute(f"FROM hospital.{name} ORDER BY ALL").fetchall() for name in names}
answers |= {query: opened.execute(query).fetchall() for query in queries}
print(json.dumps([duckdb.__version__, answers], default=str))
"""
COMMENTS = "SELECT table_name, column_name, comment FROM duckdb_columns() WHERE NOT internal ORDER BY ALL"


def test_every_table_view_and_column_has_a_comment(archive):
    objects = archive.rows(
        "SELECT table_name, '', comment FROM duckdb_tables() UNION ALL "
        "SELECT view_name, '', comment FROM duckdb_views() WHERE NOT internal"
    )
    columns = archive.rows(COMMENTS)
    assert {name for name, _, _ in columns} == {name for name, _, _ in objects} == set(archive.column("SHOW TABLES"))
    assert [row[:2] for row in objects + columns if not (row[2] or "").endswith(".")] == []


def test_the_page_is_the_dictionary(archive):
    """After a change: cxrflow sql --dictionary > docs/data-dictionary.md, on a store that was published anew."""
    with archive.store.read() as database:
        assert data_dictionary(database) == (ROOT / "docs/data-dictionary.md").read_text("utf-8")


def test_the_dictionarys_four_sentences_are_stored_as_it_says(site):
    texts = ["Small pneumothorax.", "Possible pneumothorax.", "Lungs clear. No pneumothorax.", "Lungs clear."]
    site.table("ris.csv", *(report(seed, text) for seed, text in enumerate(texts)))
    site.ingest()
    stored = site.rows(
        "SELECT text, said.status, uncertain, chexpert_labels.Pneumothorax, nih_labels.Pneumothorax "
        "FROM reports JOIN chexpert_labels USING (exam_id) JOIN nih_labels USING (exam_id) "
        "LEFT JOIN (FROM exam_findings WHERE core = 'pneumothorax') AS said USING (exam_id) "
        "LEFT JOIN (FROM fine_labels JOIN label_catalogue USING (label_id) WHERE label = 'pneumothorax') "
        "USING (exam_id)"
    )
    with site.store.read() as database:
        lines = data_dictionary(database).splitlines()
    for text, status, uncertain, chexpert, nih in stored:
        finding = f"a row, `{status}`" if status else "no row"
        fine = {None: "no row", False: "a row", True: "a row, marked `uncertain`"}[uncertain]
        cells = " | ".join(map(str, [status or "not mentioned", finding, fine, chexpert, nih])).replace("None", "NULL")
        assert any(line.startswith(f'| "{text}"') and line.endswith(f"| {cells} |") for line in lines), (text, cells)
    assert len(stored) == 4


@pytest.fixture(scope="module")
def every_label(tmp_path_factory):
    """A report for each label of the catalogue, and for each of the labeler's own test cases."""
    texts = [entry.example for entry in load_catalogue()]
    for path in sorted((ROOT / "tests/tasks/labels/cases").glob("mixed-0[1-5].tsv")):
        texts += [line.split("\t")[0] for line in path.read_text("utf-8").splitlines()[1:]]
    site = Site(tmp_path_factory.mktemp("labels"))
    site.table("ris.csv", *(report(seed, text) for seed, text in enumerate(texts)))
    site.ingest()
    return site


@pytest.mark.parametrize("label_set", ["chexpert", "nih"])
def test_the_view_agrees_with_the_label_command(every_label, label_set, tmp_path):
    reports = str(tmp_path / "reports.parquet")
    command(every_label, "sql", "SELECT exam_id AS id, text AS report FROM reports", "-o", reports)
    labelled = CliRunner().invoke(label, [reports, "--format", label_set]).stdout.replace(".0", "")
    viewed = command(every_label, "sql", f"FROM {label_set}_labels", "--format", "csv")
    (header, *rows), (view_header, *view_rows) = (csv.reader(io.StringIO(table)) for table in (labelled, viewed))
    assert view_header[1:] == header[1:]
    assert sorted(view_rows) == sorted(rows)
    assert all(len(set(column)) > 1 for column in zip(*rows, strict=True))


def test_prevalence_and_cooccurrence_match_a_plain_count(every_label):
    assert every_label.rows(
        "SELECT label, present, uncertain, absent FROM prevalence "
        "WHERE kind = 'core' AND exams + absent > 0 AND label <> 'normal_anatomy' ORDER BY 1"
    ) == every_label.rows(
        "WITH strongest AS (SELECT core, max(list_position(['absent', 'uncertain', 'present'], status)) AS rank "
        "  FROM findings WHERE core <> 'normal_anatomy' GROUP BY exam_id, core) "
        "SELECT core, count(*) FILTER (rank = 3), count(*) FILTER (rank = 2), count(*) FILTER (rank = 1) "
        "FROM strongest GROUP BY 1 ORDER BY 1"
    )
    pairs = every_label.rows("SELECT core, other_core, exams FROM cooccurrence ORDER BY ALL")
    assert len(pairs) > 50
    assert pairs == every_label.rows(
        "WITH has AS (FROM exam_findings WHERE status <> 'absent') SELECT a.core, b.core, count(*) "
        "FROM has a JOIN has b USING (exam_id) WHERE a.core <> b.core GROUP BY ALL ORDER BY ALL"
    )


def test_every_sentence_holds_its_words(every_label):
    rows = every_label.rows("SELECT words, sentence FROM finding_sentences")
    assert len(rows) == every_label.value("SELECT count(*) FROM findings")
    assert all(" ".join(words.split()) in sentence for words, sentence in rows)


def test_nightly_counts_add_up_and_name_no_exam(archive):
    assert archive.rows("SELECT ingest_id, label, exams FROM ingest_labels WHERE label LIKE '%pleural%'") == [
        (1, "group:pleural_abnormality", 1),
        (2, "group:pleural_abnormality", 1),
    ]
    assert archive.rows("SELECT ingest_id, manufacturer, films FROM ingest_devices ORDER BY ALL") == [
        (1, "Philips", 1), (1, None, 2), (2, "Philips", 3), (2, None, 1)
    ]  # fmt: skip
    assert archive.column("SELECT normal + lesion + others + unclassified FROM nightly_counts ORDER BY 1") == [3, 5]
    assert not archive.rows(
        "SELECT table_name FROM duckdb_columns() GROUP BY 1 "
        "HAVING bool_or(column_name = 'ingest_id') AND bool_or(column_name IN ('exam_id', 'image_id', 'patient_id'))"
    )


def test_the_views_follow_corrections(archive_copy, tmp_path):
    site, exam = archive_copy, archive_copy.exam
    (tmp_path / "review.csv").write_text(
        "exam_id,class,add_label,remove_label\n"
        f"{exam[2]},normal,,\n"
        f"{exam[4]},,,pneumothorax\n"
        f"{exam[5]},,pneumonia; pleural_effusion_thickening|pleural_effusion; central_line,\n"
        f"{exam[6]},others,enlarged_cardiac_silhouette (uncertain),\n"
        f"{exam[9]},lesion,,\n"
    )
    import_sheet(site.store, tmp_path / "review.csv")

    def chexpert(seed):
        unpivoted = "chexpert_labels UNPIVOT (value FOR label IN (COLUMNS(* EXCLUDE exam_id)))"
        return dict(site.rows(f"SELECT label, value FROM {unpivoted} WHERE exam_id = '{exam[seed]}'"))

    assert chexpert(2) == {"No Finding": 1, "Lung Lesion": 0, "Cardiomegaly": 0, "Pneumothorax": 0}
    assert chexpert(4) == {"Pneumothorax": 0, "Pleural Effusion": 1}
    assert chexpert(5) == {"Pneumonia": 1, "Pleural Effusion": 1, "Support Devices": 1, "Pneumothorax": 0}
    assert chexpert(6) == {"Cardiomegaly": -1}
    assert chexpert(9) == {"Lung Lesion": 1}
    nih = dict(site.rows('SELECT exam_id, "Finding Labels" FROM nih_labels'))
    assert [nih[exam[seed]] for seed in (2, 4, 5, 6)] == ["No Finding", "Effusion", "Effusion|Pneumonia", "No Finding"]
    assert site.rows("SELECT present, absent, not_mentioned FROM prevalence WHERE label = 'pneumothorax'") == [
        (0, 4, 4)
    ]
    assert site.value("SELECT exams FROM cooccurrence WHERE core = 'pneumonia' AND other_core = 'central_line'") == 1
    assert site.value(f"SELECT class FROM patient_timeline WHERE exam_id = '{exam[2]}'") == "normal"
    assert site.column("SELECT lesion FROM nightly_counts ORDER BY ingest_id") == [0, 1]


def test_the_views_follow_a_correction_that_keeps_the_core_or_names_no_label(site, tmp_path):
    no_finding, opacity = {"No Finding"}, {"Lung Opacity"}
    cases = {
        "A left PICC.": ("others", "Central line", {"Support Devices"} | no_finding, ["medical_device"]),
        "A left lung mass.": ("lesion", "Mass or nodule", {"Lung Lesion"}, ["abnormal_other"]),
        "A rounded opacity.": ("others", "Left opacity", opacity, ["airspace_opacification"]),
        "Interstitial opacity.": ("others", "Patchy opacity", opacity, ["airspace_opacification"]),
        "The lungs are clear.": ("others", "", set(), []),
        "A pleural abnormality.": ("normal", "", no_finding, []),
    }
    site.table("ris.csv", *(report(seed, text) for seed, text in enumerate([*cases, "No change."])))
    site.ingest()
    exam = dict(site.rows("SELECT text, exam_id FROM reports"))
    contradiction = write_csv(tmp_path / "a.csv", [{"exam_id": exam["No change."], "add_label": "Hernia"}])
    with pytest.raises(CxrflowError, match='it is unclassified, but "Hernia" is among the labels'):
        import_sheet(site.store, contradiction)
    answers = [{"exam_id": exam[text], "class": case[0], "labels": case[1]} for text, case in cases.items()]
    import_sheet(site.store, write_csv(tmp_path / "b.csv", answers))
    shown = site.rows(
        "SELECT text, groups, list(label) FILTER (value = 1) FROM reports JOIN exam_labels USING (exam_id) LEFT JOIN "
        "(FROM chexpert_labels UNPIVOT (value FOR label IN (COLUMNS(* EXCLUDE exam_id)))) USING (exam_id) "
        "WHERE checked GROUP BY ALL"
    )
    assert {text: (set(columns or ()), groups) for text, groups, columns in shown} == {
        text: case[2:] for text, case in cases.items()
    }


@pytest.fixture(scope="module")
def answers(archive, tmp_path_factory):
    """A client's version and its answers, in another folder."""

    @cache
    def ask(**environment):
        ran = subprocess.run(
            [sys.executable, "-c", CLIENT],
            input=json.dumps([str(archive.store.database), [COMMENTS, *example_queries().values()]]),
            env=os.environ | environment, cwd=tmp_path_factory.mktemp("client"), capture_output=True, text=True,
            check=False,
        )  # fmt: skip
        assert ran.returncode == 0, ran.stderr
        return json.loads(ran.stdout)

    return ask


@pytest.mark.parametrize("version", ["1.0.0", "1.5.6"])
def test_an_older_client_gives_the_same_answers_from_any_folder(answers, version):
    client = Path(sys.prefix, f"duckdb-{version}")
    if not client.is_dir():
        pytest.skip(f"Needs `uv pip install --target {client} duckdb=={version}`.")
    (old_version, old), (own_version, own) = answers(PYTHONPATH=str(client)), answers()
    assert (old_version, own_version) == (version, duckdb.__version__)
    assert old == own
    assert len(own["finding_sentences"]) > 10
