import torch
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from cxrflow.models.transplants import transplanted

BOX = [-0.25, -0.25, 0.25, 0.25]


def batch(size, unboxed=()):
    """Flat films: lesions of 0.6 on 0.2, which is halfway to white, then negatives of 0.5."""
    views, boxes = torch.full((size, 1, 64, 64), 0.5), torch.zeros(size, 2, 4)
    views[: size // 2] = 0.2
    views[: size // 2, :, 28:36, 28:36] = 0.6
    boxes[[film for film in range(size // 2) if film not in unboxed], 0] = torch.tensor(BOX)
    return views, boxes


@given(size=st.integers(2, 9), seed=st.integers(0, 99))
def test_a_lesion_lands_in_its_box_on_a_negative_film_and_negatives_get_none(size, seed):
    torch.manual_seed(seed)
    views, boxes = batch(size)
    moved = transplanted(views, boxes, share=1)
    lesions = moved[: size // 2, :, 28:36, 28:36]
    assert 0.5 + 0.7 / 4 <= lesions.min() <= lesions.max() <= 0.5 + 1.1 / 4
    lesions.fill_(0.5)
    assert moved.numpy() == approx(0.5, abs=1e-5)


def test_a_lesion_without_a_box_stays_on_its_own_film():
    views, boxes = batch(4, unboxed=[1])
    moved = transplanted(views, boxes, share=1)
    assert moved[1].equal(views[1]) and not moved[0].equal(views[0])


def test_the_darker_host_is_taken_and_a_negative_gives_up_the_same_patch():
    views, boxes = batch(4)
    views[2], views[3, :, 30:34, 30:34] = 0.1, 0.75
    moved = transplanted(views, boxes, share=1)
    assert moved[:, 0, 0, 0].tolist() == approx([0.1] * 4)
    assert (moved[:, 0, 32, 32] > 0.4).tolist() == [True, True, False, True]


def test_the_share_of_films_that_are_moved():
    torch.manual_seed(0)
    views, boxes = batch(400)
    assert (transplanted(views, boxes, share=0.3) != views)[:200].flatten(1).any(1).float().mean() == approx(
        0.3, abs=0.1
    )
