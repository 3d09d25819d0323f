import tracemalloc

import numpy as np
import pyarrow as pa
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.metrics import brier_score_loss, f1_score, roc_auc_score, roc_curve

from cxrflow.models import boxes, localisation, metrics
from cxrflow.models.evaluation import evaluate
from cxrflow.models.inference import Predictions
from cxrflow.models.manifest import Films, with_catalogue
from cxrflow.models.networks.base import Network, Output
from cxrflow.models.trained import Card, TrainedModel
from support.planted import manifest_of, row, tiny_recipe

scored_films = st.lists(st.tuples(st.integers(0, 1), st.integers(0, 6)), max_size=30).map(
    lambda films: np.array([(0, 3), (1, 3), *films]).T
)


@given(scored_films)
def test_auc_agrees_with_scikit_learn_despite_ties(films):
    assert metrics.auc(*films) == approx(roc_auc_score(*films))


@given(scored_films)
def test_the_roc_curve_agrees_with_scikit_learn(films):
    rates = np.linspace(0, 1, 101)
    false, true, _ = roc_curve(*films, drop_intermediate=False)
    assert metrics.roc(*films, rates) == approx([true[false <= rate + 1e-9].max() for rate in rates])


@given(scored_films)
def test_no_threshold_has_a_better_f1_than_the_chosen_one(films):
    truth, scores = films[0], films[1] / 7
    chosen = metrics.classification(truth, scores > metrics.best_threshold(truth, scores))["f1"]
    assert chosen == approx(max(f1_score(truth, scores >= least) for least in set(scores)))


def test_the_columns_of_table_2():
    truth, called = np.array([1, 1, 1, 1, 0, 0, -1]), np.array([1, 1, 1, 0, 1, 0, 1], bool)
    assert metrics.classification(truth, called) == approx(
        {"accuracy": 4 / 6, "average_accuracy": 5 / 8, "f1": 3 / 4, "sensitivity": 3 / 4, "specificity": 1 / 2,
         "precision": 3 / 4}
    )  # fmt: skip


def test_copies_of_a_patients_film_do_not_narrow_the_interval():
    truth = (np.arange(60) % 2)[:, None]
    scores = truth + np.random.default_rng(0).normal(size=truth.shape)
    once = metrics.auc_interval(truth, scores, np.arange(60), draws=200)
    copied = metrics.auc_interval(truth.repeat(5, 0), scores.repeat(5, 0), np.arange(60).repeat(5), draws=200)
    assert copied == approx(once)
    assert 0.15 < once["auc_high"] - once["auc_low"] < 0.35


def test_the_interval_is_that_of_drawing_the_patients_one_sample_at_a_time():
    rng = np.random.default_rng(1)
    truth, patients = rng.integers(-1, 2, (90, 2)), np.arange(90) % 40
    scores, draws, means = rng.integers(0, 9, truth.shape) + truth, np.random.default_rng(0), []
    for _ in range(60):
        films = np.concatenate([np.flatnonzero(patients == patient) for patient in draws.integers(40, size=40)])
        means.append(np.mean([metrics.auc(*pair) for pair in zip(truth[films].T, scores[films].T, strict=True)]))
    assert list(metrics.auc_interval(truth, scores, patients, 60).values()) == approx(np.percentile(means, [2.5, 97.5]))


@pytest.mark.parametrize(("lesions", "least", "most"), [(1, 0.2, 0.5), (7, 0.75, 0.85), (100, 0.98, 0.995)])
def test_perfectly_separated_films_give_an_interval_that_narrows_with_their_number(lesions, least, most):
    truth = (np.arange(4 * lesions) < lesions).astype(int)[:, None]
    interval = metrics.auc_interval(truth, truth, np.arange(len(truth)), draws=50)
    assert least < interval["auc_low"] < most and interval["auc_high"] == 1


def test_calibration_recovers_the_scale_and_shift():
    rng = np.random.default_rng(0)
    logits = rng.normal(0, 3, 20_000)
    truth = (rng.random(len(logits)) < metrics.sigmoid(logits / 2 - 2)).astype(int)
    assert metrics.fit_calibration(truth, logits) == approx((0.5, -2), abs=0.06)
    sums = metrics.calibration_sums(truth, metrics.sigmoid(logits / 2 - 2))
    assert metrics.calibration(sums)["calibration_error"] < 0.02


def test_each_true_box_is_matched_once_and_films_without_boxes_are_not_judged():
    true = [np.array([[0, 0, 10, 10], [50, 50, 60, 60]]), np.zeros((0, 4))]
    found = [np.array([[0, 0, 10, 5, 0.9], [0, 0, 10, 10, 0.8], [50, 50, 60, 52, 0.7]]), np.array([[0, 0, 5, 5, 1]])]
    assert localisation.box_scores(found, true) == approx(
        {"box_sensitivity": 1 / 2, "box_precision": 1 / 3, "box_f1": 2 / 5, "box_overlap": 0.5}
    )
    rates, sensitivities = localisation.froc(found, true)
    assert (rates.tolist(), sensitivities.tolist()) == ([0, 0.5, 0.5, 1, 1.5], [0, 0, 0.5, 0.5, 0.5])


def test_a_glimpse_may_touch_a_box_without_being_centred_in_it():
    true = np.array([[30, 30, 40, 40], [65, 65, 80, 80], [71, 0, 90, 9], [200, 200, 210, 210]])
    scores = localisation.glimpse_scores(np.array([[[0, 0, 70, 70]]]), [true])
    assert scores == {"boxes_touched": 0.5, "boxes_centred": 0.25}


def test_each_region_of_a_heat_map_gives_a_box_in_shard_pixels():
    heat = np.zeros((28, 28))
    heat[2:4, 5:8], heat[20, 20], heat[10, 10] = 0.5, 1, 0.3
    assert boxes.region_boxes(heat, 0.4).tolist() == [[320, 320, 336, 336, 1], [80, 32, 128, 64, 0.5]]


def test_overlapping_candidates_merge_by_their_confidence():
    candidates = np.array([[0, 0, 10, 10, 0.9], [3, 0, 13, 10, 0.45], [50, 50, 60, 60, 0.5], [80, 0, 90, 9, 0.1]])
    assert boxes.merged_boxes(candidates, 0.4) == approx(np.array([[1, 0, 11, 10, 0.9], [50, 50, 60, 60, 0.5]]))


@pytest.mark.parametrize("task", ["fine-labels", "core-labels"])
def test_a_label_with_too_few_films_is_reported_and_never_scored_or_called(planted, task):
    training, test = planted.dataset("train", task), planted.dataset("test", task)
    model = TrainedModel.untrained("finegrained", tiny_recipe("finegrained"), training.films)
    result = evaluate(model, test.films, model.predict(test))
    rows = {row["label"]: row for row in result.tables["labels"]}
    assert rows.pop("hernia") == {"label": "hernia", "training_films": 0, "films": 0, "status": "too few films"}
    assert result.metrics["auc"] == approx(np.mean([row["auc"] for row in rows.values()]))
    assert [name for name, at in zip(model.card.labels, model.card.thresholds, strict=True) if at >= 1] == ["hernia"]


class Brightness(Network):
    """Its heat map is the film, and it notes the size of each batch."""

    def __init__(self):
        super().__init__()
        self.batches = []

    def forward(self, views):
        self.batches.append(len(views))
        return Output(views.mean((2, 3)), heat=views[:, 0])


def model_of(task="lesion-vs-all", labels=("lesion",), **changes):
    card = Card("conaf", task, list(labels), [99] * len(labels), [0.4] * len(labels))
    return TrainedModel(Brightness(), tiny_recipe("conaf", contrast="none", **changes), card)


@pytest.mark.parametrize("side", [224, 448])
@pytest.mark.parametrize("stretch", [True, False])
def test_a_box_lands_on_the_spot_of_an_oblong_film(side, stretch):
    pixels = torch.zeros(1, 448, 448, dtype=torch.uint8)
    pixels[0, :, 80:368], pixels[0, 300:340, 100:160] = 10, 250
    ((box,),) = model_of(side=side, stretch=stretch).predict(pixels).boxes[0.4]
    assert box.tolist() == [100, 300, 160, 340, 1]


def test_a_cpu_takes_full_size_films_a_few_at_a_time():
    model = model_of(side=448, batch_size=32)
    assert len(model.predict(torch.zeros(9, 448, 448, dtype=torch.uint8)).logits) == 9
    assert model.network.batches == [4, 4, 1]


def test_many_labels_scores_agree_with_scikit_learn_in_each_subgroup():
    rng = np.random.default_rng(0)
    truth, sexes = rng.integers(-1, 2, (200, 4)), np.array(["F", "M"] * 100)
    truth[:, 3] = np.arange(200) < 1
    rows = [
        row(number, labels=np.flatnonzero(own == 1), ignored_labels=np.flatnonzero(own < 0))
        for number, own in enumerate(truth)
    ]
    films = Films(manifest_of(rows).append_column("sex", pa.array(sexes)), "fine-labels")
    logits = (rng.normal(size=truth.shape) + truth).astype(np.float32)
    result = evaluate(model_of("fine-labels", films.label_names), films, Predictions(logits))
    truth, scores, women = truth[:, :3], metrics.sigmoid(logits[:, :3]), sexes == "F"

    def mean(score, truth, values):
        return np.mean([score(own[own >= 0], value[own >= 0]) for own, value in zip(truth.T, values.T, strict=True)])

    assert result.metrics["auc"] == approx(mean(roc_auc_score, truth, scores))
    assert result.metrics["auc_low"] < result.metrics["auc"] < result.metrics["auc_high"]
    assert result.metrics["f1"] == approx(mean(f1_score, truth, scores > 0.4))
    assert result.metrics["brier"] == approx(brier_score_loss(truth[truth >= 0], scores[truth >= 0]))
    (group,) = (own for own in result.tables["subgroups"] if own["group"] == "sex: F")
    assert group["auc"] == approx(mean(roc_auc_score, truth[women], scores[women]))
    assert group["accuracy"] == approx(((scores > 0.4) == truth)[women[:, None] & (truth >= 0)].mean())


def test_evaluation_needs_less_memory_than_the_logits_take():
    names, rng = [f"label{number}" for number in range(457)], np.random.default_rng(0)
    rows = [row(number, labels=rng.integers(0, 20, 2)) for number in range(4000)]
    films = Films(with_catalogue(manifest_of(rows), [(name, name) for name in names]), "fine-labels")
    arguments = model_of("fine-labels", names), films, Predictions(rng.normal(size=(4000, 457)).astype(np.float32))
    evaluate(*arguments)  # Imports count as memory.
    tracemalloc.start()
    try:
        evaluate(*arguments)
        assert tracemalloc.get_traced_memory()[1] < arguments[2].logits.nbytes
    finally:
        tracemalloc.stop()
