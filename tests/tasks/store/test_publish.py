import shutil
import subprocess
import sys

import duckdb
import pytest

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.store.layout import Store
from support.site import EFFUSION, report

ANALYST = """
import duckdb, os, sys
database = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == "read-only")
print(flush=True)
input()
if sys.argv[2] == "read-write":
    database.execute("CREATE TABLE mine AS FROM reports; DELETE FROM exams")
print(database.sql("SELECT count(*) FROM reports").fetchall()[0][0], flush=True)
os._exit(0)
"""


@pytest.mark.parametrize("mode", ["read-only", "read-write"])
def test_an_analyst_neither_blocks_a_run_nor_breaks_the_next_reader(site, mode):
    site.table("one.csv", report(1))
    site.ingest()
    command = [sys.executable, "-c", ANALYST, site.store.database, mode]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as analyst:
        analyst.stdout.readline()
        assert site.value("SELECT count(*) FROM exams") == 1
        site.table("two.csv", report(2))
        site.ingest()
        assert analyst.communicate("\n")[0] == "1\n"
    for read_only in (True, False):
        with duckdb.connect(site.store.database, read_only=read_only) as database:
            assert database.sql("SELECT count(*) FROM exams").fetchall() == [(2,)]


def test_every_label_table_is_filled(site):
    site.table("ris.csv", report(1, EFFUSION))
    site.ingest()
    assert site.value("SELECT count(*) FROM label_catalogue") == 457
    assert site.rows("SELECT class, groups FROM exam_labels") == [("others", ["pleural_abnormality"])]
    assert site.rows('SELECT text[start + 1 : "end"], laterality FROM findings JOIN reports USING (exam_id)') == [
        ("pleural effusion", "left")
    ]
    labels = site.column("SELECT label FROM fine_labels JOIN label_catalogue USING (label_id)")
    with site.store.read() as database:
        (wide,) = database.sql("SELECT * EXCLUDE exam_id FROM fine_labels_wide").to_arrow_table().to_pylist()
    assert len(wide) == 457
    assert {label for label, has in wide.items() if has} == set(labels) > {"pleural_effusion_thickening"}


def test_a_moved_store_goes_on_growing(site, tmp_path):
    site.table("one.csv", report(1))
    site.ingest()
    site.store = Store(shutil.move(site.store.root, tmp_path / "it's moved"))
    site.table("two.csv", report(2))
    assert site.ingest().new_reports == 1
    assert site.value("SELECT count(*) FROM reports") == 2
    assert not site.holds(str(tmp_path))


def test_a_store_without_its_state_is_never_overwritten(site):
    site.table("ris.csv", report(1))
    site.ingest()
    shutil.rmtree(site.store.state)
    with pytest.raises(CxrflowError, match="lost its state"):
        site.ingest()
    assert site.value("SELECT count(*) FROM reports") == 1


def test_a_store_on_a_read_only_disk_says_so(site):
    site.ingest()
    script = 'mount --bind -o ro "$0" "$0" && "$1" -m cxrflow.cli relabel --store "$0"'
    ran = subprocess.run(
        ["unshare", "-rm", "sh", "-c", script, site.store.root, sys.executable], capture_output=True, text=True
    )
    if ran.stderr.startswith(("unshare:", "mount:")):
        pytest.skip("needs a mount namespace")
    assert (ran.returncode, "may only read" in ran.stderr) == (1, True), ran.stderr
