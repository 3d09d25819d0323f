import json
import shutil
from itertools import pairwise
from unittest.mock import Mock

import duckdb
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxrflow.tasks.analysis.report.page import percent, write_report
from cxrflow.tasks.analysis.report.reports import marked
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.prediction import NOTICE
from cxrflow.tasks.records import Patient
from cxrflow.tasks.store.erasure import forget
from cxrflow.tasks.training.snapshots import snapshot_path, take_snapshot
from support.browser import chromium, opened
from support.guarded import guard_network
from support.site import NODULE, cxrflow, report

MARKUP = '</blockquote><script>document.title="run"</script> {{ 1 + 1 }} & <b id=bold>é'


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


def write(site, tmp_path, **options):
    return write_report(site.store, tmp_path / "report.html", **{"title": "Archive"} | options)


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def assert_adds_up(stages):
    for stage, following in pairwise(stages):
        assert stage.count - sum(count for _, count in stage.losses) == following.count


def test_the_funnel_runs_from_the_exports_files_to_what_training_takes(archive_copy, tmp_path):
    stages = write(archive_copy, tmp_path, examples=False).funnel
    assert_adds_up(stages)
    snapshot = pq.read_table(snapshot_path(archive_copy.store, take_snapshot(archive_copy.store, "positive")))
    files = sum(path.is_file() for path in archive_copy.export.rglob("*"))
    assert [stage.count for stage in stages] == [files, 7, len(snapshot), snapshot["split"].to_pylist().count("train")]
    assert sorted(count for _, count in stages[0].losses) == [1, 1, 1, 3]


def test_forget_names_the_page_and_the_funnel_still_adds_up(site, tmp_path):
    site.film(1)
    site.table("ris.csv", report(1, NODULE))
    site.ingest()
    path = write(site, tmp_path).report
    assert forget(site.store, [Patient("MRN00001")]).handouts == [str(path)]
    after = write(site, tmp_path)
    assert_adds_up(after.funnel)
    assert (after.funnel[0].count, after.exams_shown) == (2, [])


def test_the_page_shows_the_store_and_asks_for_nothing(archive, tmp_path, browser):
    with opened(write(archive, tmp_path).report, browser) as page:
        assert texts(page, ".totals dd") == ["7", "7", "8", "12%"]
        assert NOTICE in page.inner_text("header")
        assert texts(page, ".findings tbody tr")[0] == "Pleural effusion or thickening 25% 12% 62%"
        assert texts(page, "#reports article:first-child mark.present") == ["nodule"]
        assert "pneumothorax" in texts(page, "#reports article:first-child mark.absent")
        assert page.eval_on_selector_all("img", "all => all.map(one => one.naturalWidth)") == [448] * 4
        assert "1 marked box" in page.locator("img").first.get_attribute("alt")
        assert texts(page, "#models .empty") == ["No model has been trained yet."]
        assert [row.split()[4:] for row in texts(page, "#quality .block:first-of-type tbody tr")] == [
            ["7", "1", "0", "4", "5", "0%", "20%"],
            ["6", "0", "0", "3", "3", "33%", "0%"],
        ]
        assert texts(page, "#quality .block:last-of-type tbody tr")[0].endswith("4 0% 100% 0% 25% 0%")
        assert page.pdf(format="A4").count(b"/Type /Page\n") in (2, 3)
    assert not archive.store.mlflow_database.exists()


def test_the_pages_policy_blocks_even_a_file_beside_it(archive, tmp_path, browser):
    (tmp_path / "beside.css").write_text("h1 { display: none }")
    path = write(archive, tmp_path).report
    added = '<link rel="stylesheet" href="beside.css"><script>document.title = "run"</script></head>'
    path.write_text(path.read_text("utf-8").replace("</head>", added), "utf-8")
    with pytest.raises(AssertionError, match="Content Security Policy"), opened(path, browser) as page:
        seen = page.title(), page.is_visible("h1")
    assert seen == ("Archive", True)


def test_users_text_stays_text(site, tmp_path, browser):
    site.table(
        "ris.csv", report(1, f"{MARKUP}\n\U0001fac1 {'x' * 200}. A nodule in the right lung. {'And more. ' * 200}")
    )
    site.ingest()
    with opened(write(site, tmp_path, title=MARKUP).report, browser) as page:
        assert page.title() == page.inner_text("h1") == MARKUP
        assert page.locator("script, #bold").count() == 0
        assert page.text_content("blockquote") == site.value("SELECT text FROM reports")[:1500] + " […]"
        assert "<script>" in page.inner_text("blockquote")
        assert texts(page, "blockquote mark") == ["nodule"]


def test_an_empty_store_has_a_page(site, tmp_path, browser):
    site.ingest()
    with opened(write(site, tmp_path).report, browser) as page:
        assert texts(page, ".totals dd") == ["0", "0", "0", "–"]
        assert len(texts(page, ".empty")) == 3


def test_many_nights_and_devices_stay_short(archive_copy, tmp_path, browser):
    with duckdb.connect(archive_copy.store.database) as database:
        database.execute(
            "INSERT INTO ingests BY NAME SELECT range AS ingest_id, now() AS started_at, 'interrupted' AS status "
            "FROM range(3, 400); "
            "INSERT INTO images SELECT images.* REPLACE (range::VARCHAR AS device_id) FROM images, range(30)"
        )
    with opened(write(archive_copy, tmp_path, examples=False).report, browser) as page:
        assert page.locator(".nights i").count() == 60
        assert page.locator("#quality tbody tr").count() == 7 + 9
        assert texts(page, "#quality tbody tr")[-1].startswith(f"24 other devices {22 * 7 + 7} ")
        assert page.locator("img, blockquote").count() == 0


def test_an_analyst_needs_only_the_database(archive, tmp_path):
    (tmp_path / "given").mkdir()
    shutil.copy(archive.store.database, tmp_path / "given")
    environment, hosts = guard_network(tmp_path / "guard")
    ran = cxrflow("report", "--store", "given", "--json", cwd=tmp_path, env=environment | {"HOME": str(tmp_path)})
    assert len(json.loads(ran.stdout)["exams_shown"]) == 4
    assert "<mark" in (tmp_path / "cxrflow-report.html").read_text("utf-8")
    assert not hosts.exists()


def test_a_whole_store_needs_no_key(archive, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("CXRFLOW_KEY_FILE", str(tmp_path / "elsewhere/key"))
    assert write(archive, tmp_path).exams_shown
    assert "key is not here" in capsys.readouterr().err
    assert [path.name for path in tmp_path.iterdir()] == ["report.html"]


def test_an_analyst_needs_no_right_to_the_keys_folder(archive, tmp_path, monkeypatch, capsys):
    # File modes would not stop root.
    monkeypatch.setattr("cxrflow.tasks.store.handouts.load_key", Mock(side_effect=PermissionError))
    assert write(archive, tmp_path).exams_shown
    assert "`cxrflow forget` will not know" in capsys.readouterr().err


def test_damaged_shards_cost_only_the_films(archive_copy, tmp_path, capsys):
    for shard in archive_copy.store.shards.iterdir():
        shard.write_text("damaged")
    assert "<img" not in write(archive_copy, tmp_path).report.read_text("utf-8")
    assert "missing or damaged" in capsys.readouterr().err


def test_a_store_of_the_last_release_is_told_to_relabel(archive_copy, tmp_path):
    with duckdb.connect(archive_copy.store.database) as database:
        database.execute("DROP VIEW nightly_counts")
    with pytest.raises(CxrflowError, match="cxrflow relabel"):
        write(archive_copy, tmp_path)


@given(
    st.text(max_size=20),
    st.lists(st.tuples(st.integers(0, 25), st.integers(0, 25), st.sampled_from(["absent", "present"]))),
)
def test_marking_keeps_the_text_and_gives_each_letter_its_strongest_status(text, spans):
    pieces = marked(text, spans)
    assert "".join(piece for piece, _ in pieces) == text
    assert [status for piece, status in pieces for _ in piece] == [
        max((status for start, end, status in spans if start <= place < end), default=None)
        for place in range(len(text))
    ]


@pytest.mark.parametrize(
    ("part", "shown"), [(0, "0%"), (1, "<0.1%"), (996, "10%"), (512, "5.1%"), (9960, "99.6%"), (9999, ">99.9%")]
)
def test_a_percentage_hides_no_exception(part, shown):
    assert percent(part, 10_000) == shown
