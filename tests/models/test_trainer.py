import numpy as np
import pytest
import torch

from cxrflow.models.errors import TooLittleData, TrainingError
from cxrflow.models.manifest import Films
from cxrflow.models.metrics import auc
from cxrflow.models.presets import MODELS
from cxrflow.models.sufficiency import require_enough
from cxrflow.models.trained import TrainedModel
from cxrflow.models.trainer import Observer, Trainer
from support.planted import manifest_of, row, tiny_recipe


class Killed(Exception):
    pass


class Witness(Observer):
    def __init__(self, killed_at=None):
        self.killed_at, self.steps, self.epochs = killed_at, [], {}

    def stepped(self, step, steps):
        self.steps.append(step)
        if step == self.killed_at:
            raise Killed

    def validated(self, epoch, metrics):
        self.epochs[epoch] = metrics


def train(planted, name, observer=None, checkpoint=None, **changes):
    recipe, task = tiny_recipe(name, **changes), MODELS[name].tasks[0]
    training = planted.dataset("train", task)
    model = TrainedModel.untrained(name, recipe, training.films)
    Trainer(model.network, recipe, training, checkpoint).fit(
        planted.dataset("validation", task), observer or Observer()
    )
    return model


def same_weights(first, second):
    return all(map(torch.equal, first.network.state_dict().values(), second.network.state_dict().values()))


@pytest.mark.parametrize("name", ["conaf", "ramaf"])
def test_a_seed_repeats_whoever_reads_the_films_and_another_differs(planted, name):
    first = train(planted, name, seed=1)
    assert same_weights(first, train(planted, name, seed=1, workers=1))
    assert not same_weights(first, train(planted, name, seed=2))


@pytest.mark.parametrize("name", ["conaf", "ramaf", "finegrained"])
def test_a_killed_run_resumes_at_its_step_and_ends_as_if_never_killed(planted, name, tmp_path):
    changes = {"checkpoint": tmp_path / "checkpoint.pt", "checkpoint_seconds": 0.0, "max_epoch_steps": 3}
    with pytest.raises(Killed):
        train(planted, name, Witness(killed_at=4), **changes)
    resumed, whole = Witness(), Witness()
    assert same_weights(train(planted, name, resumed, **changes), train(planted, name, whole, max_epoch_steps=3))
    assert resumed.steps == [5, 6]
    assert resumed.epochs == {2: whole.epochs[2]}


def test_the_epoch_that_is_best_on_validation_films_is_kept(planted):
    class Saboteur(Witness):
        def validated(self, epoch, metrics):
            super().validated(epoch, metrics)
            for weights in model.network.parameters():
                weights.data.zero_()

    recipe, training = tiny_recipe("oquab", max_epoch_steps=20, learning_rate=1e-2), planted.dataset("train")
    model, validation = TrainedModel.untrained("oquab", recipe, training.films), planted.dataset("validation")
    observer = Saboteur()
    assert Trainer(model.network, recipe, training).fit(validation, observer).best_epoch == 1
    first, second = (observer.epochs[epoch]["epoch_validation_auc"] for epoch in (1, 2))
    assert auc(validation.films.labels()[:, 0], model.predict(validation).logits[:, 0]) == first > second


@pytest.mark.parametrize(("margin", "epoch"), [(0.0, 1), (0.01, 2), (0.02, 3)])
def test_a_later_epoch_wins_within_the_margin_of_the_best(planted, monkeypatch, margin, epoch):
    scores = iter([0.9, 0.892, 0.884])
    monkeypatch.setattr("cxrflow.models.trainer.selection_scores", lambda *_: {"auc": next(scores)})
    recipe, training = tiny_recipe("zhou", epochs=3, select_margin=margin), planted.dataset("train")
    trainer = Trainer(MODELS["zhou"].build(recipe), recipe, training)
    assert trainer.fit(planted.dataset("validation"), Observer()).best_epoch == epoch


def test_pretraining_teaches_the_encoder_alone_to_reconstruct_glimpses(planted):
    recipe, training = tiny_recipe("ramaf", pretrain_steps=40), planted.dataset("train")
    model = TrainedModel.untrained("ramaf", recipe, training.films)
    views = model.viewer.eval()(training.batch(np.arange(30))["pixels"])[0]
    before, core = model.network.pretraining_losses(views)["first_layer"], model.network.core.weight_hh.clone()
    Trainer(model.network, recipe, training).pretrain()
    assert model.network.pretraining_losses(views)["first_layer"] < 0.8 * before
    assert model.network.core.weight_hh.equal(core)


def test_a_nan_loss_says_what_to_try_and_is_never_saved(planted, tmp_path):
    with pytest.raises(TrainingError, match=r"NaN.*--set learning_rate=1e\+29"):
        train(planted, "zhou", checkpoint=tmp_path / "checkpoint.pt", learning_rate=1e30, batch_norm=False)
    assert not list(tmp_path.iterdir())


def test_no_memory_says_what_to_try(planted):
    with pytest.raises(TrainingError, match=r"Out of memory.*--set batch_size=4"):
        train(planted, "conaf", hidden=2**55)


def compile_with(backend, monkeypatch):
    real = torch.compile
    monkeypatch.setattr(torch, "compile", lambda module, mode, **options: real(module, backend=backend, **options))


def test_each_model_of_a_line_up_is_compiled_however_many_came_before(planted, monkeypatch):
    graphs = []
    compile_with(lambda graph, _: graphs.append(graph) or graph, monkeypatch)
    with torch._dynamo.config.patch(recompile_limit=1):
        for name in ("oquab", "zhou"):
            train(planted, name, compile=True)
    assert len(graphs) == 2


@pytest.mark.parametrize(
    ("cause", "message"),
    [("Failed to find C compiler", "could not compile.*compile=false"), ("CUDA out of memory", "batch_size=4")],
)
def test_a_failure_of_the_compiler_says_what_to_try(planted, monkeypatch, cause, message):
    def failing(graph, inputs):
        raise RuntimeError(cause)

    compile_with(failing, monkeypatch)
    with pytest.raises(TrainingError, match=f"(?s){message}"):
        train(planted, "zhou", compile=True)


def films(lesions, normals, boxes=()):
    rows = [row(n, boxes=list(boxes), **{"class": "lesion"}) for n in range(lesions)]
    return manifest_of(rows + [row(lesions + n) for n in range(normals)])


@pytest.mark.parametrize(
    ("name", "table", "message"),
    [
        ("conaf", films(3, 3, [[1, 1, 9, 9]]), "6 labelled films.*Ingest more"),
        ("conaf", films(0, 0), "0 labelled films"),
        ("oquab", films(0, 20), "0 have a lesion"),
        ("oquab", films(20, 0), "20 have a lesion"),
        ("conaf", films(10, 10), "no training film has one.*train oquab"),
        ("ramaf", films(10, 10), "table of boxes"),
        ("stewart", films(10, 10), "table of boxes"),
        ("finegrained", films(10, 10), "No label has 2 training films"),
    ],
)
def test_too_little_data_says_what_is_missing(name, table, message):
    training = Films.select(table, MODELS[name].tasks[0], "train")
    with pytest.raises(TooLittleData, match=message):
        require_enough(training, training, tiny_recipe(name))


@pytest.mark.parametrize("name", ["oquab", "zhou", "ram"])
def test_the_weakly_supervised_models_need_no_boxes(name):
    training = Films(films(10, 10), "lesion-vs-all")
    assert require_enough(training, training, MODELS[name].recipe("small")) is None
