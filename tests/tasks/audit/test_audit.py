import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from PIL import Image, ImageDraw, ImageFont

from cxrflow.tasks.audit.needles import Kind, Needles
from cxrflow.tasks.audit.search import audit_store
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.records import Patient
from cxrflow.tasks.store.erasure import forget
from cxrflow.tasks.store.layout import Store
from cxrflow.tasks.store.shards import add_shard
from support.dicom import chest, item
from support.site import EFFUSION, Site, report

NAME_ON_FILM = "QUILLFEATHER ODALYS"


def with_name(pixels, white):
    layer = Image.new("L", pixels.shape[::-1])
    ImageDraw.Draw(layer).text((12, 10), NAME_ON_FILM, 255, ImageFont.load_default(16))
    return np.where(np.asarray(layer) > 127, white, pixels).astype(pixels.dtype)


@pytest.fixture(scope="module")
def clean(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("clean"))
    nested = [item(ScheduledPerformingPhysicianName="Brânzeanu^Ilinca")]
    site.film(
        1,
        pixels=with_name(chest(1), 4095),
        RequestAttributesSequence=nested,
        PatientTelephoneNumbers="020 7946 0123",
        InstitutionName="Vale Green Hospital",
    )
    site.table(
        "ris.csv",
        report(1, f"Mrs Quillfeather, born 21/05/1960. {EFFUSION} Told Dr Achterberg at i.a@example.org."),
        report(2, EFFUSION, Name="Small, Frank"),
        report(3, "There is a Hickman line.", Name="Hickman, Ada"),
    )
    site.ingest()
    return site


@pytest.fixture
def store(clean, tmp_path):
    return Store(shutil.copytree(clean.store.root, tmp_path / "store", symlinks=True))


def leaks(clean, store, **options):
    result = audit_store(store, [clean.export], **{"most_films": 0} | options)
    assert result.passed == (not result.leaks)
    page = Path(result.report).read_text()
    assert not any(name in page + repr(result) for name in ("uillfeather", "MRN00001"))
    return {(leak.kind, leak.place) for leak in result.leaks}


def change(database, statement):
    with duckdb.connect(database) as connection:
        connection.execute(statement)


def test_a_clean_store_passes_with_a_sheet_of_masked_films_that_forget_names(clean, store):
    result = audit_store(store, [clean.export], report=store.root.parent / "audit.html")
    assert (result.passed, result.films_read, result.masked_films, result.dates_checked) == (True, 1, 1, 1)
    assert Path(result.report).read_text().partition("Masked films")[2].count("<img") == 1
    assert result.report in forget(store, [Patient("MRN00001")]).handouts


@pytest.mark.parametrize(
    ("planted", "kind"),
    [
        ("seen QUILLFEATHER today", "name"),
        ("branzeanu", "name"),
        ("Achterberg", "name"),
        ("Mr Small", "name"),
        ("frank small", "name"),
        ("spoke to Miss Small", "name"),
        ("ref mrn00001", "number"),
        ("tel02079460123", "address or phone"),
        ("I.A@example.org", "address or phone"),
        ("vale green hospital", "institution"),
        ("2.25.7001.1.1", "UID"),
        ("born 21 May 1960", "date"),
        ("2019-03-14", "date"),
    ],
)
def test_an_identifier_in_a_report_is_found(clean, store, planted, kind):
    change(store.database, f"UPDATE reports SET text = text || ' {planted}'")
    assert (kind, "reports.text") in {(kind, place.split(": ")[-1]) for kind, place in leaks(clean, store)}


def test_an_everyday_word_is_a_name_only_in_its_own_patients_report(clean, store):
    for seed, found in ((1, set()), (2, {("name", "its own patient's reports.text")})):
        exam_id = clean.trace(seed)["exam_id"]
        change(store.database, f"UPDATE reports SET text = 'We told Small.' WHERE exam_id = '{exam_id}'")
        assert leaks(clean, store) == found


def test_an_eponym_is_its_own_patients_name_unless_it_names_a_thing(clean, store):
    exam_id = clean.trace(3)["exam_id"]
    change(store.database, f"UPDATE reports SET text = text || ' We told Hickman today.' WHERE exam_id = '{exam_id}'")
    assert leaks(clean, store) == {("name", "its own patient's reports.text")}


def test_identifiers_are_found_in_every_kind_of_file(clean, store, tmp_path):
    change(store.state_database, "UPDATE films SET device = 'Odalys'")
    change(store.database, "UPDATE exams SET study_date = '2019-03-14'")
    (store.root / "notes.log").write_text("failed on ACC00001\n")
    (store.root / "Quillfeather.png").write_bytes(b"\0\1 Quillfeather\0")
    pq.write_table(pa.table({"who": [["MRN00001"]]}), store.root / "extra.parquet", compression="zstd")
    with closing(sqlite3.connect(store.mlflow_database)) as database, database:
        database.execute("CREATE TABLE tags AS SELECT 'user' AS key, 'odalys' AS value")
    (tmp_path / "cron.log").write_text("Ilinca")
    assert leaks(clean, store, also=[tmp_path / "cron.log"]) == {
        ("name", "state/state.duckdb: films.device"),
        ("date", "exams.study_date, which is not shifted"),
        ("number", "notes.log"),
        ("name", "the name of a file"),
        ("name", "a file whose name is withheld: raw bytes"),
        ("number", "extra.parquet: who"),
        ("name", "mlflow.db: tags"),
        ("name", "cron.log"),
    }


def test_a_name_in_a_shards_pixels_is_found(clean, store):
    pixels = np.rot90(with_name(chest(2, (448, 448), bits=8), 255))
    add_shard(store, ["image"], ["exam"], [pixels.tobytes()])
    assert leaks(clean, store, most_films=None) == {("name", "the pixels of a film")}


def test_a_file_that_cannot_be_searched_fails_the_audit(clean, store):
    (store.root / "cut.parquet").write_bytes(b"PAR1 and no more")
    result = audit_store(store, [clean.export], most_films=0)
    assert (result.passed, result.leaks, len(result.unsearched)) == (False, [], 1)


def test_an_export_without_identifiers_proves_nothing(store, tmp_path):
    (tmp_path / "empty").mkdir()
    with pytest.raises(CxrflowError, match="no identifier to search for"):
        audit_store(store, [tmp_path / "empty"])


@pytest.mark.parametrize(
    ("text", "is_found"),
    [("id 0000 0013", True), ("[00:00<00:13]", False), ("0,0,0,0,0,0,13", False), ("000%| | 000/13", False)],
)
def test_a_clock_or_a_list_does_not_spell_a_number(text, is_found):
    needles = Needles(lambda word: False)
    needles.add(Kind.NUMBER, "00000013")
    assert bool(needles.in_text(text)) is is_found


def test_the_placeholder_of_an_earlier_de_identification_is_no_name():
    needles = Needles(lambda word: False)
    for name in ("Dr. XXXX XXXX", "Dr Xavier XXXX"):
        needles.add(Kind.NAME, name)
    assert not needles.in_text("Dr. XXXX XXXX was told.")
    assert needles.in_text("Xavier was told.") == {Kind.NAME}
