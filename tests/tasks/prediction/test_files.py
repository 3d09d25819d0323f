import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.images.film import Film
from cxrflow.tasks.prediction import NOTICE
from cxrflow.tasks.prediction.files import placed_box, score_files
from cxrflow.tasks.prediction.stored import score_store
from cxrflow.tasks.settings import load_settings
from support.reviewing import command


def test_a_file_gets_the_score_and_the_boxes_of_its_stored_film(hospital, conaf):
    score_store(hospital.store, [conaf])
    (result,) = score_files([hospital.films / "IM2"], [conaf], load_settings(hospital.store))
    (prediction,), (image_id,) = result.to_dict()["predictions"], hospital.trace(2)["image_ids"]
    assert result.film.pixels.tobytes() == hospital.pixels()[image_id]
    own = f"WHERE image_id = '{image_id}'"
    assert prediction["score"] == pytest.approx(hospital.value(f"SELECT score FROM predictions {own}"), abs=1e-5)
    stored = hospital.rows(f"SELECT y, height FROM predicted_boxes {own} AND x < 416 AND x + width > 32")
    assert [(box["y"], box["height"]) for box in prediction["boxes"]] == [(y * 1.25, h * 1.25) for y, h in stored] != []


def test_every_file_is_accounted_for_and_nothing_enters_the_store(hospital):
    hospital.film(60, "Okafor/adult")
    hospital.film(61, "Okafor/child", PatientBirthDate="20150101")
    hospital.film(62, "Okafor/lateral", lateral=True)
    (hospital.export / "Okafor/cut").write_bytes((hospital.export / "Okafor/adult").read_bytes()[:9000])
    (hospital.export / "notes.txt").write_text("Two films of Mrs Okafor.")
    with zipfile.ZipFile(hospital.export / "more.zip", "w") as archive:
        archive.write(hospital.films / "IM1", "inner")
    before = Path(shutil.copytree(hospital.store.root, hospital.folder / "before", symlinks=True))

    summary = json.loads(command(hospital, "predict", hospital.export, "--pictures", hospital.export / "out", "--json"))
    files = {Path(file["file"]).name: file for file in summary["files"]}
    assert {name: (file["status"], file.get("reason")) for name, file in files.items()} == {
        "adult": ("scored", None),
        "inner": ("scored", None),
        "child": ("out_of_scope", "child"),
        "lateral": ("out_of_scope", "lateral"),
        "notes.txt": ("out_of_scope", "unknown_format"),
        "cut": ("unreadable", "truncated"),
    }
    assert (summary["scored"], summary["out_of_scope"], summary["unreadable"]) == (2, 3, 1)
    assert [sorted(one.keys() - {"model", "version"}) for one in files["adult"]["predictions"]] == [
        ["boxes", "lesion", "score"], ["labels"],
    ]  # fmt: skip
    pictures = sorted(map(str, (hospital.export / "out").iterdir()))
    assert pictures == sorted(file["picture"] for file in files.values() if file["picture"])
    assert _contents(hospital.store.root) == _contents(before)

    printed = command(hospital, "predict", "conaf/1", hospital.export / "Okafor")
    assert "not scored, out of scope: A lateral view." in printed
    assert printed.count("score 0.") == 1 and printed.endswith(NOTICE + "\n")


def test_the_command_fails_when_it_could_read_no_film(hospital):
    (hospital.export / "cut").write_bytes((hospital.films / "IM1").read_bytes()[:9000])
    with pytest.raises(CxrflowError, match="1 file could not be read"):
        command(hospital, "predict", "conaf", hospital.export / "cut")


def _contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@given(st.tuples(*[st.integers(0, 224)] * 2, *[st.integers(1, 224)] * 2))
def test_a_box_lies_on_the_original_film_and_maps_back(box):
    film = Film(np.zeros(0), 2000, 1000, 0.2, 0.1, 448 / 2000, 112 / 1000, 0, 168, "range", (slice(0), slice(0)))
    placed = placed_box(film, np.array([*box, 1.0]))
    assert (placed is None) == (box[1] + box[3] <= 168)
    if placed:
        assert 0 <= placed["y"] < placed["y"] + placed["height"] <= 1000.1
        assert placed["x"] * film.scale_x == pytest.approx(box[0], abs=0.1) == placed["shard"]["x"]
        assert placed["size_mm"] == pytest.approx(max(placed["width"] * 0.2, placed["height"] * 0.1), abs=0.1)
