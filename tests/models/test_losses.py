"""Each loss and reward, against values worked out by hand. Boxes and points run from -1 to 1."""

from math import exp, log, sqrt

import pytest
import torch
from pytest import approx
from torch import tensor

from cxrflow.models.networks import conaf, detection, ramaf, stewart
from cxrflow.models.networks.base import classification_loss, log_mean_odds, log_odds
from cxrflow.models.networks.finegrained import second_order_pool
from cxrflow.models.presets import MODELS
from support.planted import tiny_recipe

PADDING = [0.0, 0, 0, 0]


def test_cross_entropy_leaves_out_ignored_labels():
    # Probabilities 3/4 for a positive and 1/2 for a negative.
    loss = classification_loss(tensor([[log(3), 0, 50]]), tensor([[1.0, 0, -1]]))
    assert loss == approx((log(4 / 3) + log(2)) / 2)


def test_two_output_units_are_a_softmax():
    assert log_odds(tensor([[log(1), log(3)]])).sigmoid().item() == approx(3 / 4)


def test_the_soft_maximum_is_the_log_of_the_mean_odds():
    assert log_mean_odds(tensor([[[1.0, 1], [1, 9]]]).log()).item() == approx(log(3))


def test_the_gaussian_target_has_the_boxs_side_as_its_unit():
    # Cell centres are at -0.75, -0.25, 0.25 and 0.75. The box is 1 wide and 2 high, about (0.25, -0.25).
    (target,) = conaf.gaussian_targets(tensor([[[-0.25, -1.25, 0.75, 0.75], PADDING]]), 4, sigma=0.25)
    assert target[1].tolist() == approx([exp(-8), exp(-2), 1, exp(-2)], rel=1e-4)
    assert target[:, 2].tolist() == approx([exp(-0.5), 1, exp(-0.5), exp(-2)], rel=1e-4)


def test_boxes_combine_by_maximum_and_the_smallest_still_has_a_peak():
    wide, tiny = [-0.75, -0.75, 0.25, 0.25], [0.6, 0.6, 0.61, 0.61]
    once, twice, none = conaf.gaussian_targets(
        tensor([[wide, tiny, PADDING], [wide, tiny, wide], [PADDING] * 3]), 4, 0.25
    )
    assert once[1, 1] == once[3, 3] == 1
    assert once.equal(twice)
    assert not none.any()


def test_the_localisation_loss_scales_the_map_and_weighs_the_lesion():
    # Scaled scores 0.5, 1, 0.25, 0: (-0.5 / 0.1)² + (0.5 / 0.6)² + (0.25 / 1.1)².
    loss = conaf.squared_error(tensor([[[0.2, 0.4], [0.1, 0]]]), tensor([[[1, 0.5], [0, 0]]]), alpha=1.1)
    assert loss.item() == approx(25 + 25 / 36 + 25 / 484, rel=1e-5)


def test_the_loss_over_positions():
    # Softmax 1/2, 1/4, 1/8, 1/8 against 2/3, 1/3, 0, 0.
    loss = conaf.position_cross_entropy(tensor([[[4.0, 2], [1, 1]]]).log(), tensor([[[1, 0.5], [0, 0]]]))
    assert loss.item() == approx(2 / 3 * log(2) + 1 / 3 * log(4))


def blank(name, **changes):
    network = MODELS[name].build(tiny_recipe(name, **changes))
    for weights in network.parameters():
        weights.data.zero_()
    return network


def test_the_hybrid_loss_weighs_ten_to_a_tenth_and_localises_only_boxed_films():
    network = blank(
        "conaf", localisation_loss="squared", classification_weight=10.0, localisation_weight=0.1, poolings=4
    )
    boxes = tensor([[[0.49, 0.49, 0.51, 0.51]], [PADDING]])
    losses = network.losses(torch.zeros(2, 1, 64, 64), tensor([[1.0], [0]]), boxes)
    # A flat 2 by 2 map scales to 1: right in the lesion's cell, and wrong by 1 / 1.1 in three.
    assert losses["classification"].item() == approx(10 * log(2))
    assert losses["localisation"].item() == approx(0.1 * 3 / 1.21)


@pytest.mark.parametrize(("votes", "logit"), [(False, 0), (True, log(3))])
def test_a_voting_localiser_adds_the_log_of_its_mean_odds(votes, logit):
    network = blank("conaf", localiser_votes=votes)
    network.localiser[-1].bias.data.fill_(log(3))
    assert network(torch.zeros(2, 1, 64, 64)).logits[0].item() == approx(logit, abs=1e-6)


@pytest.mark.parametrize(
    ("logit", "label", "box", "reward"),
    [
        (1, 1, [0.4, 0.4, 0.6, 0.6], 1 + 2 * 2 / 4),
        (-1, 1, [0.4, 0.4, 0.6, 0.6], 2 * 2 / 4),
        (1, 1, [0.51, 0.4, 0.6, 0.6], 1),
        (-1, 0, PADDING, 1),
        (1, 0, PADDING, 0),
    ],
)
def test_the_reward_is_one_for_the_class_and_two_for_each_glimpse_centred_in_a_box(logit, label, box, reward):
    path = tensor([[[0, 0], [0.5, 0.5], [-0.5, 0.5], [0.45, 0.55]]])
    assert ramaf.rewards(tensor([[logit]]), tensor([[label]]), path, tensor([[box, box]]), 2.0).item() == reward


def test_reinforce_pulls_the_mean_towards_a_move_that_beat_the_baseline():
    means, baselines = torch.zeros(1, 2, 2, requires_grad=True), tensor([[0.5, 9]], requires_grad=True)
    episode = ramaf.Episode(tensor([[[0, 0], [0.3, -0.4]]]), means, baselines, logits=torch.zeros(1, 2))
    policy, baseline = ramaf.reinforce_losses(episode, tensor([2.0]), deviation=0.5)
    (policy + baseline).backward()
    # The advantage is 1.5, and the gradient is -1.5 (move - mean) / 0.5².
    assert (policy.item(), baseline.item()) == approx((1.5 * 0.25 / 0.5, 2.25))
    assert means.grad.flatten().tolist() == approx([-1.8, 2.4, 0, 0])
    assert baselines.grad.tolist() == [[-3, 0]]


def test_guidance_asks_for_a_sighting_an_approach_and_a_search():
    # The first film's lesion, at (0.5, 0.5), comes into reach at the second of three steps.
    path = tensor([[0, 0], [0.4, 0.4], [0.5, 0.4]]).expand(2, 3, 2)
    means = tensor([[0.4, 0.4], [0.5, 0.4], [0.5, 0.5]]).expand(2, 3, 2)
    episode = ramaf.Episode(path, means, torch.zeros(2, 3), logits=torch.full((2, 3), log(3)))
    losses = ramaf.guidance_losses(episode, tensor([[1.0], [0]]), tensor([[[0.4, 0.4, 0.6, 0.6]], [PADDING]]), 0.25)
    assert losses["sighting"].item() == approx((2 * log(4 / 3) + 4 * log(4)) / 6)
    assert losses["approach"].item() == approx((0.1 / 0.25 + 0) / 2)
    assert losses["search"].item() == approx(0.02 / 0.25**2)


def test_an_auto_encoder_without_weights_loses_the_whole_glimpse():
    losses = blank("ramaf", window=28).pretraining_losses(torch.full((3, 1, 64, 64), 0.5))
    assert (losses["first_layer"].item(), losses["second_layer"].item()) == approx((0.25, 0))


def test_the_detectors_weigh_lesions_the_background_and_its_worst_mistake_alike():
    logits = tensor([[log(3), 0, log(3), 50]])
    loss = detection.confidence_loss(logits, tensor([[1, 0, 0, 0]]).bool(), tensor([[1, 1, 1, 0]]).bool())
    assert loss.item() == approx(log(4 / 3) + (log(2) + log(4)) / 2 + log(4))


def test_a_box_is_coded_in_sixteenths_of_the_film():
    box, origin = tensor([0.25, 0, 0.5, 0.125]), tensor([0.125, 0.125])
    code = detection.encode_boxes(box, origin)
    assert code.tolist() == approx([2, -0.5, log(2), 0])
    assert detection.decode_boxes(code, origin).tolist() == approx(box.tolist())


@pytest.mark.parametrize(("name", "regression"), [("overfeat", 0.8**2 + log(2) ** 2), ("stewart", 4.8 + 4 + log(2))])
def test_a_blank_detectors_losses(name, regression):
    # The box, 0.25 by 0.125, is 0.1 to the right of OverFeat's window at (0.5, 0.5); Stewart's one cell is at (0, 0).
    box = tensor([[[0.475, 0.4375, 0.725, 0.5625]]])
    losses = blank(name, poolings=4).losses(torch.zeros(1, 1, 64, 64), tensor([[1.0]]), box)
    assert (losses["confidence"].item(), losses["regression"].item()) == approx((3 * log(2), regression), rel=1e-5)


@pytest.mark.parametrize(
    ("offsets", "taker"),
    [((0.3, 0.0), 0), ((3.0, 0.3), 1), ((4.0, 3.0), 0)],
    ids=["rank beats distance", "overlap beats rank", "rank decides among misses"],
)
def test_stewarts_matching(offsets, taker):
    codes, box = tensor([[offset, 0, 0, 0] for offset in offsets]), [-0.125, -0.125, 0.125, 0.125]
    matched = stewart.match(codes, tensor([box, PADDING]), torch.zeros(2), tensor([[0, 1], [1, 0]]))
    assert matched[taker].tolist() == box
    assert matched[1 - taker].tolist() == PADDING


def test_second_order_pooling_is_the_signed_root_of_mean_products():
    pooled = second_order_pool(tensor([[[[10.0, 30]], [[-20, -40]]]]))
    assert pooled[0].tolist() == approx([sqrt(500), -sqrt(700), -sqrt(700), sqrt(1000)], rel=1e-4)
