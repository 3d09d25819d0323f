import json
from collections import Counter
from urllib.parse import unquote, urlsplit

import numpy as np
import openpyxl
import pytest
from PIL import Image

from cxrflow.tasks.corrections.export import export_sample
from cxrflow.tasks.corrections.sampling import Sample
from cxrflow.tasks.errors import CxrflowError
from support.reviewing import command, read_csv


@pytest.fixture
def drawn(hospital):
    def draw(*arguments, **options):
        path = hospital.folder / f"{len(list(hospital.folder.iterdir()))}.csv"
        export_sample(hospital.store, path, Sample(*arguments, **options), pictures=False)
        return {row["exam_id"].removeprefix("exam-"): row["class"] for row in read_csv(path)}

    return draw


def test_a_seed_repeats_its_sample(drawn):
    assert list(drawn("random", 8, seed=1)) == list(drawn("random", 8, seed=1)) != list(drawn("random", 8, seed=2))


def test_samples_by_split_class_and_label(hospital, drawn):
    ids = hospital.ids
    assert drawn("test").keys() == set(hospital.column("SELECT exam_id FROM exams WHERE split = 'test' AND has_film"))
    assert Counter(drawn("random", 6, stratify="class").values()) == {"lesion": 2, "normal": 2, "others": 2}
    assert {ids[3], ids[4]} < drawn("random", 5, stratify="group").keys()
    assert drawn("random", labels=["Lesion", "cardiomegaly"]).keys() == {ids[2], ids[4], ids[5]}
    assert drawn("random", labels=["airspace opacification"]).keys() == {ids[3]}
    with pytest.raises(CxrflowError, match='the nearest is "Pneumonia"'):
        drawn("random", labels=["pnuemonia"])
    with pytest.raises(CxrflowError, match="cxrflow predict"):
        drawn("second-read")


def test_a_workbook_goes_out_and_comes_back(hospital, shown, drawn):
    path = hospital.folder / "review #1.xlsx"
    command(hospital, "review", "export", path, "--sample", "random")
    book = openpyxl.load_workbook(path)
    sheet = book["Review"]
    rows = [dict(zip((cell.value for cell in sheet[1]), row, strict=True)) for row in sheet.iter_rows(min_row=2)]
    by_seed = {seed: row for seed, own in hospital.ids.items() for row in rows if own in row["exam_id"].value}
    assert (by_seed[4]["report"].value, by_seed[4]["report"].data_type) == ("=1+1 Cardiomegaly.", "s")
    assert by_seed[3]["labels"].value == "Pneumonia (uncertain); Small left pleural effusion"
    assert len(sheet.data_validations.dataValidation) == 3
    assert book["Labels"].max_row == 457
    assert "not a medical device" in book["Instructions"].cell(book["Instructions"].max_row, 1).value

    (boxed,) = (row for row in rows if row["boxes"].value not in ("none", None))
    x, y, _, height = map(int, boxed["boxes"].value.split())
    picture = np.array(Image.open(path.parent / unquote(urlsplit(boxed["picture"].hyperlink.target).path)))
    assert (picture[y + height // 2, x : x + 2] == 255).all(1).any()

    by_seed[1]["checked"].value, by_seed[3]["add_label"].value = "yes", "Hernia"
    book.save(path)
    result = json.loads(command(hospital, "review", "import", path, "--json"))
    assert (result["rows"], result["unchecked_rows"], result["exams"]) == (25, 23, 2)
    assert [shown(seed)[2] for seed in (1, 3, 4)] == ["checked", "corrected", None]
    assert drawn("random").keys() == set(hospital.ids.values()) - {hospital.ids[1], hospital.ids[3]}


def test_no_cell_of_a_csv_file_is_a_formula_or_a_number(hospital):
    cells = [cell for row in read_csv(hospital.sheet) for cell in row.values()]
    assert "'=1+1 Cardiomegaly." in cells
    assert not [cell for cell in cells if cell.startswith("=") or cell.replace("e", "").isdecimal()]


@pytest.mark.parametrize(
    ("name", "message"), [("taken.csv", "exists"), ("a.pdf", "xlsx or .csv"), ("store/a.csv", "outside the store")]
)
def test_an_export_overwrites_nothing_and_stays_outside_the_store(hospital, name, message):
    (hospital.folder / "taken.csv").write_text("a week's work")
    with pytest.raises(CxrflowError, match=message):
        export_sample(hospital.store, hospital.folder / name, Sample("random"))
    assert (hospital.folder / "taken.csv").read_text() == "a week's work"
