import json
import shutil
from copy import deepcopy
from dataclasses import replace

import mlflow.pyfunc
import numpy as np
import pytest
from filelock import FileLock
from PIL import Image

from cxrflow.tasks.corrections.export import export_sample
from cxrflow.tasks.corrections.importing import import_sheet
from cxrflow.tasks.corrections.sampling import Sample
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.prediction import NOTICE, stored
from cxrflow.tasks.prediction.models import Scorer, load_models
from cxrflow.tasks.prediction.nightly import score_new_films
from cxrflow.tasks.prediction.pictures import draw_second_read, heat_picture
from cxrflow.tasks.prediction.stored import score_store
from cxrflow.tasks.records import Patient
from cxrflow.tasks.store.erasure import forget
from cxrflow.tasks.store.layout import Store
from cxrflow.tasks.training.evaluate import evaluate_model
from cxrflow.tasks.training.pyfunc import Predictor
from cxrflow.tasks.training.train import train_model
from support.planted import tiny_changes
from support.reviewing import command, read_csv, write_csv
from support.site import report

CONAF, FINE = "conaf-lesion-vs-all", "finegrained-fine-labels"


@pytest.fixture
def meanwhile(monkeypatch):
    """Calls a function before each batch goes through the network, with the number of the batch."""

    def install(function):
        opinions, batches = Scorer.opinions, iter(range(1000))
        monkeypatch.setattr(Scorer, "opinions", lambda *args: (function(next(batches)), opinions(*args))[1])

    return install


def test_the_champions_score_each_film_once_as_mlflow_would(hospital, monkeypatch):
    summary = json.loads(command(hospital, "predict", "--json"))
    assert summary["notice"] == NOTICE
    assert [(one["model"], one["scored"]) for one in summary["models"]] == [(CONAF, 40), (FINE, 40)]
    assert summary["models"][0]["calibrated"]
    edition = hospital.store.database.resolve()
    printed = command(hospital, "predict")
    assert printed.count("scored 0 films") == 2 and NOTICE in printed
    assert hospital.store.database.resolve() == edition

    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{hospital.store.mlflow_database}")
    films = dict(sorted(hospital.pixels().items()))
    pixels = np.frombuffer(b"".join(films.values()), np.uint8).reshape(-1, 448, 448)
    lesions = mlflow.pyfunc.load_model(f"models:/{CONAF}@champion").predict(pixels)
    scores = hospital.column(f"SELECT score FROM predictions WHERE model = '{CONAF}' ORDER BY image_id")
    assert scores == pytest.approx(lesions["score"].tolist(), abs=1e-5)
    assert hospital.value("SELECT count(*) FROM predicted_boxes") == sum(map(len, lesions["boxes"]))


def test_called_labels_are_published_by_name_and_in_words(hospital):
    (net,) = load_models(hospital.store, ["finegrained"])
    label, card = "mass_nodule|nodule|upper|right", net.model.card
    card.thresholds = [0 if own in (label, "mass_nodule") else 1 for own in card.labels]
    score_store(hospital.store, [net], most_films=1)
    ((image_id, words, score),) = hospital.rows(
        f"SELECT image_id, phrase, score FROM predicted_labels WHERE label = '{label}'"
    )
    pixels = np.frombuffer(hospital.pixels()[image_id], np.uint8).reshape(1, 448, 448)
    assert score == pytest.approx(Predictor(net.model).predict(pixels)[label][0])
    assert net.in_words(net.opinions(pixels)[0]) == f"{words} {score:.2f}" == f"Right upper zone nodule {score:.2f}"
    assert hospital.value("SELECT count(*) FROM predicted_labels") == 2


def test_the_second_read_from_ranking_to_review(hospital, conaf):
    score_store(hospital.store, [conaf])
    rows = hospital.rows("SELECT rank, score, class, trained_on, split, notice FROM second_read")
    assert [row[0] for row in rows] == list(range(1, 21))
    assert [row[1] for row in rows] == sorted((row[1] for row in rows), reverse=True)
    assert {row[2] for row in rows} == {"normal", "others"}
    assert {(row[3], row[4] == "test", row[5]) for row in rows} == {(True, False, NOTICE), (False, True, NOTICE)}
    (picture,) = draw_second_read(hospital.store, [conaf], hospital.folder, 1)
    assert Image.open(picture).width == 2 * 448

    export_sample(hospital.store, path := hospital.folder / "second.csv", Sample("second-read", 3))
    first, second, third = sheet = read_csv(path)
    ranked = hospital.column("SELECT 'film-' || image_id FROM second_read")
    assert [row["image_id"] for row in sheet] == ranked[:3]
    models_box = next(cell for name, cell in first.items() if "medical device" in name).split(" at ")[1].split(" (")[0]
    import_sheet(
        hospital.store, write_csv(path, [first | {"class": "lesion", "boxes": models_box}, second | {"checked": 1}])
    )
    assert hospital.rows("SELECT 'film-' || image_id, checked FROM second_read LIMIT 2") == [
        (second["image_id"], True), (third["image_id"], False),
    ]  # fmt: skip
    assert hospital.rows("FROM checked_films") == hospital.rows("FROM labeler_agreement") == []


def test_an_uncalibrated_versions_scores_do_not_head_the_second_read(hospital, conaf, monkeypatch):
    monkeypatch.setattr(Scorer, "learned_films", lambda _: frozenset())
    earlier = replace(conaf, version=0, run_id="earlier", model=deepcopy(conaf.model))
    earlier.model.card.calibration, conaf.model.card.calibration = (1.0, 0.0), (1.0, -3.0)
    score_store(hospital.store, [earlier])
    score_store(hospital.store, [conaf], most_films=21)
    versions, scores = zip(*hospital.rows("SELECT version, score FROM second_read"), strict=True)
    assert scores[-1] > scores[0]
    assert list(versions) == sorted(versions, reverse=True) and set(versions) == {0, 1}


def test_evaluate_scores_only_the_checked_test_films_with_their_corrected_classes(hospital):
    with pytest.raises(CxrflowError, match="cxrflow review export"):
        evaluate_model(hospital.store, "conaf", checked=True)
    export_sample(hospital.store, path := hospital.folder / "test.csv", Sample("test"), pictures=False)
    rows = sorted(read_csv(path), key=lambda row: row["class"] == "lesion")
    assert len(rows) > 2 and rows[0]["class"] != "lesion"
    import_sheet(hospital.store, write_csv(path, [rows[0] | {"class": "lesion"}, rows[1] | {"checked": 1}, *rows[2:]]))
    metrics = json.loads(command(hospital, "evaluate", "conaf", "--checked", "--json"))["metrics"]
    assert (metrics["test_films"], metrics["test_lesions"]) == (2, 1 + (rows[1]["class"] == "lesion"))


def test_a_film_that_is_called_clear_glows_less(hospital, conaf):
    pixels = np.frombuffer(next(iter(hospital.pixels().values())), np.uint8).reshape(448, 448)

    def colour():
        return np.ptp(np.array(heat_picture(conaf, pixels)).astype(int), axis=2).max()

    called = colour()
    conaf.model.card.thresholds[0] = 1 - 1e-6
    assert colour() < called / 2


def test_an_interrupted_run_keeps_its_scores_and_never_held_the_lock(hospital, conaf, meanwhile, monkeypatch):
    def check(batch):
        with FileLock(hospital.store.state / "lock", blocking=False):
            if batch == 2:
                raise KeyboardInterrupt

    monkeypatch.setattr(stored, "_SECONDS_PER_SAVE", 0)
    monkeypatch.setattr(stored, "_FILMS_PER_READ", 8)
    meanwhile(check)
    with pytest.raises(KeyboardInterrupt):
        score_store(hospital.store, [conaf])
    assert score_store(hospital.store, [conaf])[0].scored == 40 - 16
    assert hospital.rows("SELECT count(*), count(DISTINCT image_id) FROM predictions") == [(40, 40)]


def test_patients_who_are_erased_during_or_after_scoring_leave_no_score(hospital, conaf, meanwhile):
    during, after = (hospital.trace(seed)["image_ids"][0] for seed in (1, 3))
    meanwhile(lambda batch: batch or forget(hospital.store, [Patient(f"MRN{seed:05}") for seed in (1, 20, 38)]))
    assert score_store(hospital.store, [conaf])[0].waiting == 0
    assert hospital.value("SELECT count(*) FROM predictions") == 37
    assert not hospital.holds(during)
    pictures = draw_second_read(hospital.store, [], hospital.folder, 20)
    erased = forget(hospital.store, [Patient("MRN00003")])
    assert erased.handouts == [str(path) for path in pictures if after in path.name] != []
    assert not hospital.holds(after)


def test_nights_score_new_and_rendered_films_and_leave_the_archive(hospital):
    assert score_new_films(Store(hospital.folder / "no models")) == {}
    hospital.film(50)
    hospital.table("ris.csv", report(50))
    hospital.ingest()
    (new,) = hospital.trace(50)["image_ids"]
    assert score_new_films(hospital.store, most_films=1) == {CONAF: 1, FINE: 1}
    assert hospital.column("SELECT image_id FROM predictions") == [new, new]
    assert score_new_films(hospital.store) == {CONAF: 40, FINE: 40}

    second = train_model(hospital.store, "conaf", preset="small", overrides=tiny_changes("conaf", seed=1))
    client = mlflow.MlflowClient(uri := f"sqlite:///{hospital.store.mlflow_database}", uri)
    client.set_registered_model_alias(CONAF, "champion", second.version)
    hospital.film(50, WindowCenter=1500)
    hospital.ingest()
    assert hospital.rows(f"FROM predictions WHERE image_id = '{new}'") == []
    assert score_new_films(hospital.store) == {CONAF: 1, FINE: 1}
    versions = f"SELECT version, count(*) FROM predictions WHERE model = '{CONAF}' GROUP BY 1 ORDER BY 1"
    assert hospital.rows(versions) == [(1, 40), (2, 1)]
    command(hospital, "predict", "conaf")
    assert hospital.rows(versions) == [(2, 41)]


def test_a_damaged_shard_costs_only_its_own_films(hospital, conaf, capsys):
    shard, films = hospital.rows("SELECT shard, count(*) FROM images GROUP BY 1")[0]
    (hospital.store.root / shard).write_bytes(b"PAR1")
    (result,) = score_store(hospital.store, [conaf])
    assert (result.scored, result.waiting) == (40 - films, films)
    assert shard in capsys.readouterr().err


def test_wrong_calls_name_the_remedy(hospital, conaf):
    with pytest.raises(CxrflowError, match="one version of each"):
        score_store(hospital.store, [conaf, replace(conaf, version=2)])
    with pytest.raises(CxrflowError, match=f"The registered models are: {CONAF}"):
        load_models(hospital.store, ["ramaf"])
    with pytest.raises(CxrflowError, match="no champion for lesion-vs-normal"):
        command(hospital, "predict", "--task", "lesion-vs-normal")
    with pytest.raises(CxrflowError, match="outside the store"):
        command(hospital, "predict", hospital.films, "--pictures", hospital.store.root / "pictures")
    other = shutil.copytree(hospital.store.root, hospital.folder / "other", symlinks=True)
    with pytest.raises(CxrflowError, match="outside the store"):
        command(hospital, "predict", "conaf", hospital.films, "--from-store", other, "--pictures", other / "pictures")
    with pytest.raises(CxrflowError, match="Path 1 of 1 does not exist") as refusal:
        command(hospital, "predict", "Quillfeather.dcm")
    assert "Quillfeather" not in str(refusal.value)
