"""Measures `cxrflow predict`: its speed beside the plain way, its calibration, and what it adds to publishing.

    python benchmarks/predict.py files STORE FILMS --peer-python PEER/bin/python
    python benchmarks/predict.py store STORE
    python benchmarks/predict.py calibration STORE
    python benchmarks/predict.py publish LARGE_STORE

STORE has a champion of CONAF, and LARGE_STORE is from scale_store.py. Both are changed, so give copies. The peer's
environment has cxrflow and what ingest_peer.py needs. Times are of the CPU, with all child processes.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from cxrflow.tasks.store.layout import Store
from cxrflow.tasks.store.workspace import open_state

MODEL = "conaf-lesion-vs-all"
MADE_UP_SCORES = """
DELETE FROM predictions; DELETE FROM scoring_models; DELETE FROM reviews;
INSERT INTO scoring_models
SELECT model, model, 1, task, true, list(label), list(label), list(0.5) FROM label_catalogue, (VALUES
    ('conaf-lesion-vs-all', 'lesion-vs-all'), ('ramaf-lesion-vs-all', 'lesion-vs-all'),
    ('finegrained-fine-labels', 'fine-labels')
) AS models(model, task) GROUP BY model, task;
INSERT INTO predictions BY NAME
SELECT
    image_id, pixel_key, model, run_id, random() < 0.9 AS trained_on,
    CASE WHEN task <> 'fine-labels' THEN hash(image_id, model) % 99999 / 99999 END AS score, score > 0.85 AS lesion,
    CASE WHEN model LIKE 'conaf%' THEN if(lesion, [[400 * random(), 400 * random(), 30, 30, 1]], []) END AS boxes,
    CASE WHEN score IS NULL THEN [1 + hash(image_id, n) % 457 FOR n IN range(6)] END AS label_places,
    CASE WHEN score IS NULL THEN [hash(n, image_id) % 9999 / 9999 FOR n IN range(6)] END AS label_scores
FROM films, scoring_models ORDER BY model;
INSERT INTO reviews
SELECT
    1, exam_id, 'random', version_ids, 'others', ['hiatus_hernia'], true, ['hernia'], [],
    (SELECT list(label) FROM label_catalogue WHERE label = core AND label <> 'hernia')
FROM (SELECT exam_id, list(version_id) AS version_ids FROM report_versions GROUP BY exam_id) USING SAMPLE 6131;
"""


def child_seconds(*command: object) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def plain_model(store: Store) -> Any:
    import mlflow.pyfunc

    os.environ["MLFLOW_TRACKING_URI"] = f"sqlite:///{store.mlflow_database.absolute()}"
    return mlflow.pyfunc.load_model(f"models:/{MODEL}@champion")


def peer(store: Store, films: list[Path]) -> None:
    """It neither checks the view nor masks text, and ignores the window and the film's shape."""
    from ingest_peer import LOAD, RESIZE

    model = plain_model(store)
    for film in films:
        pixels = RESIZE(LOAD(film)).numpy()[0].T
        model.predict((255 * (pixels - pixels.min()) / np.ptp(pixels)).astype(np.uint8)[None])


def on_files(store: Store, folder: Path, peer_python: Path) -> None:
    ours = [sys.executable, "-m", "cxrflow.cli", "predict", MODEL, "--store", store.root]
    # Only films that both sides score: cxrflow would skip a child's unread.
    files = json.loads(subprocess.run([*ours, folder, "--json"], check=True, capture_output=True).stdout)["files"]
    films = [file["file"] for file in files if file["status"] == "scored"]
    commands = {"cxrflow predict": ours, "MONAI and pyfunc": [peer_python, __file__, "peer", store.root]}
    for name, command in commands.items():
        one, every = child_seconds(*command, films[0]), child_seconds(*command, *films)
        print(
            f"{name:<17} one film {one:.1f} s; each of {len(films) - 1} more {(every - one) / (len(films) - 1):.3f} s"
        )


def on_store(store: Store) -> None:
    from cxrflow.tasks.prediction.models import load_models
    from cxrflow.tasks.prediction.stored import score_store
    from cxrflow.tasks.store.shards import read_film

    with open_state(store) as state:
        state.db.execute("DELETE FROM predictions WHERE model = ?", [MODEL])
        films = state.rows("SELECT shard, shard_row FROM films")
    scorers, model = load_models(store, [MODEL]), plain_model(store)
    started = time.process_time()
    score_store(store, scorers)
    ours = time.process_time()
    for film in films:
        model.predict(np.frombuffer(read_film(store, *film), np.uint8).reshape(1, 448, 448))
    for name, seconds in (("cxrflow, saved and published", ours - started), ("pyfunc", time.process_time() - ours)):
        print(f"{name:<29} {1000 * seconds / len(films):.1f} ms a film, of {len(films):,}")


def calibration(store: Store) -> None:
    from cxrflow.models import metrics
    from cxrflow.tasks.prediction.models import load_models
    from cxrflow.tasks.prediction.stored import score_store

    scorers = [scorer for scorer in load_models(store) if scorer.name.endswith("lesion-vs-all")]
    score_store(store, scorers)
    query = """
        SELECT score, class = 'lesion' FROM predictions JOIN images USING (image_id) JOIN exams USING (exam_id)
        JOIN exam_labels USING (exam_id) WHERE model = ? AND split = ? AND class <> 'unclassified'
    """
    for scorer in scorers:
        scale, shift = scorer.model.card.calibration
        for split in ("validation", "test"):
            with store.read() as database:
                scores, truth = np.array(database.execute(query, [scorer.name, split]).fetchall(), float).T
            raw = metrics.sigmoid((np.log(scores / (1 - scores)) - shift) / scale)
            print(f"{scorer.name}, {len(truth)} {split} films, {truth.mean():.3f} with a lesion")
            for name, own in (("raw", raw), ("calibrated", scores)):
                figures = {"mean": own.mean()} | metrics.calibration(metrics.calibration_sums(truth, own))
                print(f"  {name:<11}" + "  ".join(f"{key} {value:.3f}" for key, value in figures.items()))


def publishing(store: Store) -> None:
    """Three models' scores for every film, and as many reviews as the first paper's test set had."""
    from cxrflow.tasks.store.publish import publish

    with open_state(store) as state:
        for name in ("without scores and reviews", "with them"):
            started = time.process_time()
            publish(store, state)
            print(f"{name:<27} {time.process_time() - started:.1f} s, {store.database.stat().st_size / 1e6:.0f} MB")
            if name != "with them":
                state.db.execute(f"{MADE_UP_SCORES}; CHECKPOINT")
    with store.read() as database:
        started = time.process_time()
        database.sql("FROM second_read LIMIT 20").fetchall()
        print(f"the first 20 of second_read {time.process_time() - started:.2f} s")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["files", "store", "calibration", "publish", "peer"])
    parser.add_argument("store", type=Path)
    parser.add_argument("films", type=Path, nargs="*")
    parser.add_argument("--peer-python", type=Path, default=sys.executable)
    options = parser.parse_args()
    store = Store(options.store)
    if options.what == "files":
        on_files(store, options.films[0], options.peer_python)
    elif options.what == "peer":
        peer(store, options.films)
    else:
        {"store": on_store, "calibration": calibration, "publish": publishing}[options.what](store)


if __name__ == "__main__":
    main()
