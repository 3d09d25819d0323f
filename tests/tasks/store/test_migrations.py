"""formats/N.tar.xz holds a key and a store that the first release with format N wrote."""

import json
import tarfile
from pathlib import Path

import duckdb
import pytest

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.store import migrations
from cxrflow.tasks.store.identity import read_identity
from cxrflow.tasks.store.relabel import relabel
from cxrflow.tasks.store.state import State
from support.site import Site, report

FORMATS = sorted((Path(__file__).parent / "formats").iterdir())
SCHEMA = "SELECT table_name, column_name, data_type, is_nullable FROM information_schema.columns ORDER BY ALL"
FACTS = {
    "exams": "exam_id, patient_id, study_date, age, sex, split",
    "images": "image_id, exam_id, scale_x",
    "reports": "exam_id, text",
    "exam_labels": "exam_id, class",
    "boxes": "image_id, x, y, width, height",
    "excluded": "kind, reason",
}

on_the_oldest = pytest.mark.parametrize("old_site", FORMATS[:1], indirect=True, ids=lambda path: path.name)


@pytest.fixture(params=FORMATS, ids=lambda path: path.name)
def old_site(request, site, monkeypatch):
    with tarfile.open(request.param) as archive:
        archive.extractall(site.folder, filter="data")
    monkeypatch.setenv("CXRFLOW_KEY_FILE", str(site.folder / "key"))
    return site


def facts(site):
    return {table: site.rows(f"SELECT {columns} FROM {table} ORDER BY ALL") for table, columns in FACTS.items()}


def test_an_old_store_opens_whole(old_site):
    before, pixels = facts(old_site), old_site.pixels()
    assert all(before.values())
    relabel(old_site.store)
    assert (facts(old_site), old_site.pixels()) == (before, pixels)
    assert read_identity(old_site.store).format_version == migrations.FORMAT_VERSION


def test_an_old_store_knows_its_exams_again_and_grows(old_site):
    old_site.film(1)
    old_site.film(3)
    old_site.table("ris.csv", report(5))
    summary = old_site.ingest()
    assert (summary.new_films, summary.new_reports) == (1, 1)
    assert old_site.rows("SELECT count(*), sum(has_film) FROM exams") == [(4, 3)]


@pytest.mark.parametrize("old_site", FORMATS[1:], indirect=True, ids=lambda path: path.name)
def test_an_old_store_keeps_its_reviews(old_site):
    relabel(old_site.store)
    assert old_site.rows("SELECT count(*) FILTER (checked), count(*) FILTER (corrected) FROM exam_labels") == [(3, 1)]


@on_the_oldest
def test_the_next_ingest_scrubs_what_older_rules_left(old_site):
    with duckdb.connect(old_site.store.state_database) as state:
        for table in ("report_versions", "reports"):
            state.execute(f"UPDATE {table} SET text = text || ' Quote 7731 when ringing.'")
    relabel(old_site.store)
    classes = facts(old_site)["exam_labels"]
    old_site.ingest()
    assert [text.endswith("Quote [ID] when ringing.") for _, text in facts(old_site)["reports"]] == [True] * 3
    assert facts(old_site)["exam_labels"] == classes
    assert not any(b"Quote 7731" in path.read_bytes() for path in old_site.store.root.rglob("*.duckdb"))


def test_a_dry_run_leaves_an_old_store_in_its_format(old_site):
    files = (old_site.store.identity_file, old_site.store.state_database)
    before = [path.read_bytes() for path in files]
    old_site.table("ris.csv", report(5))
    assert old_site.ingest(dry_run=True).new_reports == 1
    assert [path.read_bytes() for path in files] == before


def test_a_migrated_state_has_a_new_state_s_schema(old_site, tmp_path):
    assert State(old_site.store.state_database).rows(SCHEMA) == State(tmp_path / "new.duckdb").rows(SCHEMA)


@on_the_oldest
def test_a_migration_that_fails_changes_nothing_and_is_tried_again(old_site, monkeypatch):
    path, script = old_site.store.state_database, migrations.sql.script
    with duckdb.connect(path) as state:
        before = state.sql(SCHEMA).fetchall()
    with monkeypatch.context() as patch, duckdb.connect(path) as state, pytest.raises(duckdb.Error):
        patch.setattr(migrations.sql, "script", lambda name: f"{script(name)}; DROP TABLE films; FROM nowhere")
        migrations.migrate(state)
    with duckdb.connect(path) as state:
        assert state.sql(SCHEMA).fetchall() == before
        migrations.migrate(state)
        assert migrations.format_of(state) == migrations.FORMAT_VERSION


@pytest.mark.parametrize(
    "use", [Site.ingest, lambda site: relabel(site.store), facts], ids=["ingest", "relabel", "query"]
)
def test_a_newer_format_is_refused_untouched(old_site, use):
    identity, state = old_site.store.identity_file, old_site.store.state_database.read_bytes()
    identity.write_text(json.dumps(json.loads(identity.read_text()) | {"format_version": 99, "new_field": 1}))
    with pytest.raises(CxrflowError, match=r"format 99.*Upgrade cxrflow"):
        use(old_site)
    assert old_site.store.state_database.read_bytes() == state
