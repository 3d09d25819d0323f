"""What holds for every network."""

from dataclasses import replace

import numpy as np
import pytest
import timm
import torch
from safetensors.torch import save_file

from cxrflow.models.errors import TrainingError
from cxrflow.models.evaluation import evaluate
from cxrflow.models.hardware import Hardware
from cxrflow.models.names import MODEL_NAMES, PRESETS
from cxrflow.models.networks.finegrained import Backbone
from cxrflow.models.presets import MODELS
from cxrflow.models.sampling import TrainingBatches
from cxrflow.models.trained import TrainedModel
from cxrflow.models.trainer import Objective, Observer, Trainer
from support.planted import tiny_recipe

every_model = pytest.mark.parametrize("name", MODEL_NAMES)
LOCALISING = {"conaf", "oquab", "zhou", "overfeat", "stewart"}


def objective_and_batch(planted, name, **changes):
    recipe, films = tiny_recipe(name, **changes), planted.dataset("train", MODELS[name].tasks[0])
    model = TrainedModel.untrained(name, recipe, films.films)
    return Objective(model.network, model.viewer, Hardware.of(recipe)).train(), TrainingBatches(films, recipe)[0]


@every_model
def test_it_trains_is_scored_and_gives_the_same_scores_once_saved_at_any_batch_size(planted, name, tmp_path):
    recipe, task = tiny_recipe(name), MODELS[name].tasks[0]
    training, validation, test = (planted.dataset(split, task) for split in ("train", "validation", "test"))
    model = TrainedModel.untrained(name, recipe, training.films)
    Trainer(model.network, recipe, training).fit(validation, Observer())
    model.choose_thresholds(validation)
    predictions = model.predict(test)
    metrics = evaluate(model, test.films, predictions).metrics
    assert metrics["auc_low"] <= metrics["auc"] <= metrics["auc_high"]
    assert ("box_sensitivity" in metrics) == (name in LOCALISING)
    assert ("boxes_centred" in metrics) == (name in ("ram", "ramaf"))

    model.save(tmp_path)
    loaded, pixels = TrainedModel.load(tmp_path), test.batch(range(len(test)))["pixels"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model.json", "weights.safetensors"]
    assert len({path.stat().st_mode for path in tmp_path.iterdir()}) == 1
    assert loaded.card == model.card
    for count in (1, 11):
        np.testing.assert_allclose(loaded.predict(pixels[:count]).logits, predictions.logits[:count], atol=1e-4)


@every_model
@pytest.mark.parametrize("boxes", ["with boxes", "without"])
def test_every_weight_has_a_finite_gradient_as_ddp_needs(planted, name, boxes):
    objective, batch = objective_and_batch(planted, name)
    if boxes == "without":
        batch["boxes"].zero_()
    sum(objective(batch).values()).backward()
    for part, weights in objective.named_parameters():
        assert not weights.requires_grad or weights.grad.isfinite().all(), part


@pytest.mark.parametrize("name", ["conaf", "ramaf", "finegrained"])
def test_a_step_compiles_as_one_graph_in_mixed_precision(planted, name):
    objective, batch = objective_and_batch(planted, name, precision="bfloat16")
    losses = torch.compile(objective, backend="eager", fullgraph=True, dynamic=False)(batch)
    assert all(loss.isfinite() and loss.dtype == torch.float32 for loss in losses.values())


@every_model
def test_a_step_stays_on_its_device_and_never_waits_for_a_value(planted, name):
    """The meta device refuses a tensor from the CPU, and has no values to read."""
    objective, batch = objective_and_batch(planted, name)
    loss = sum(objective.to("meta")({part: values.to("meta") for part, values in batch.items()}).values())
    loss.backward()
    assert loss.is_meta


@every_model
@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_gives_its_losses_and_a_logit_for_each_film_and_label(name, preset):
    recipe, labels = MODELS[name].recipe(preset), 457 if name == "finegrained" else 1
    with torch.device("meta"):
        network, views = MODELS[name].build(recipe, labels), torch.empty(2, 1, recipe.side, recipe.side)
        assert all(
            loss.ndim == 0 for loss in network.losses(views, torch.ones(2, labels), torch.ones(2, 3, 4)).values()
        )
        assert network.eval()(views).logits.shape == (2, labels)


def test_conaf_with_its_mirror_image_scores_both_alike_and_mirrors_its_map():
    torch.manual_seed(0)
    network, views = MODELS["conaf"].build(tiny_recipe("conaf", mirrored_too=True)).eval(), torch.randn(2, 1, 64, 64)
    own, mirrored = network(views), network(views.flip(3))
    torch.testing.assert_close((own.logits, own.heat), (mirrored.logits, mirrored.heat.flip(2)))


@pytest.mark.parametrize("name", ["oquab", "zhou"])
def test_a_weakly_supervised_map_starts_out_reading_its_own_cell(name):
    torch.manual_seed(0)
    network, views = MODELS[name].build(MODELS[name].recipe("small")).eval(), torch.randn(1, 1, 224, 224)
    network.features(views.requires_grad_())[0, :, 10, 20].sum().backward()
    read = views.grad[0, 0].nonzero().float()
    assert (read - torch.tensor([83.5, 163.5])).abs().max() < 16


def test_a_frozen_backbone_keeps_its_weights_and_its_statistics(planted):
    recipe, films = tiny_recipe("finegrained", backbone_rate=0.0), planted.dataset("train", "fine-labels")
    network = TrainedModel.untrained("finegrained", recipe, films.films).network
    before = {name: value.clone() for name, value in network.state_dict().items()}
    list(Trainer(network, recipe, films).run_steps(2))
    changed = {name.split(".")[0] for name, value in network.state_dict().items() if not value.equal(before[name])}
    assert changed == {"lateral", "blocks", "reduce", "standardise", "classifier"}


@pytest.mark.parametrize("name", ["resnet5000", "vit_tiny_patch16_224"])
def test_an_unfit_backbone_is_a_message(name):
    with pytest.raises(TrainingError, match=f"`{name}` is not a timm network with maps at strides"):
        Backbone(name, None)


def test_a_backbone_starts_from_its_file_with_the_colours_summed_and_never_from_a_bad_one(tmp_path):
    weights, path = timm.create_model("resnet10t").state_dict(), tmp_path / "model.safetensors"
    save_file(weights, path)
    loaded = Backbone("resnet10t", path).body.state_dict()
    assert loaded["conv1.0.weight"].allclose(weights["conv1.0.weight"].sum(1, keepdim=True))
    assert loaded["layer3.0.conv1.weight"].equal(weights["layer3.0.conv1.weight"])
    save_file({f"other.{name}": value for name, value in weights.items()}, path)
    with pytest.raises(TrainingError, match="download it again"):
        Backbone("resnet10t", path)
    path.write_bytes(path.read_bytes()[:10_000])
    with pytest.raises(TrainingError, match="download it again"):
        Backbone("resnet10t", path)


def test_conaf_learns_to_find_plain_discs(planted):
    recipe = replace(tiny_recipe("conaf"), epochs=1, epoch_passes=25.0, max_epoch_steps=None, learning_rate=1e-2)
    training, validation, test = (planted.dataset(split) for split in ("train", "validation", "test"))
    model = TrainedModel.untrained("conaf", recipe, training.films)
    Trainer(model.network, recipe, training).fit(validation, Observer())
    model.choose_thresholds(validation)
    metrics = evaluate(model, test.films, model.predict(test)).metrics
    assert min(metrics["auc"], metrics["box_sensitivity"], metrics["box_precision"]) > 0.9


@pytest.mark.parametrize(("policy_weight", "finds_it"), [(1.0, True), (0.0, False)])
def test_ram_learns_where_to_look_from_the_class_reward_alone(policy_weight, finds_it):
    """The label shows only at the film's right edge, out of sight from the centre."""
    torch.manual_seed(0)
    network = MODELS["ram"].build(tiny_recipe("ram", glimpses=3, policy_weight=policy_weight))
    labels, views = (torch.arange(64) % 2).float()[:, None], torch.zeros(64, 1, 64, 64)
    views[1::2, :, :, 50:] = 3
    optimiser = torch.optim.Adam(network.parameters(), 1e-2)
    for _ in range(150):
        sum(network.losses(views, labels, torch.zeros(64, 1, 4)).values()).backward()
        optimiser.step()
        optimiser.zero_grad()
    assert (network.eval()(views).logits > 0).float().equal(labels) == finds_it
