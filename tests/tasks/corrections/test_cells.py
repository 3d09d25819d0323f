import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxrflow.tasks.corrections.exams import Film, read_boxes, write_boxes
from cxrflow.tasks.corrections.stamps import cell_digest
from cxrflow.tasks.corrections.vocabulary import BadCell, Vocabulary
from cxrflow.tasks.labels.catalogue import load_catalogue
from cxrflow.tasks.labels.labeler import Labeler

CATALOGUE = load_catalogue()
WORDS = Vocabulary(entry.label for entry in CATALOGUE)
FAMILIES = [label for label in WORDS.phrases if label.startswith(("mass_nodule", "pneumothorax", "coiled"))]


@given(st.dictionaries(st.sampled_from(FAMILIES), st.booleans(), max_size=8))
def test_labels_survive_their_cell(chosen):
    labels = WORDS.with_implied(chosen)
    assert WORDS.with_implied(WORDS.read(WORDS.write(labels))) == labels


def test_every_label_is_read_back_from_its_phrase_and_from_its_name():
    for label, phrase in WORDS.phrases.items():
        assert WORDS.read(phrase.upper()) == WORDS.read(label) == {label: False}


def test_confirming_the_labelers_labels_changes_none_of_them():
    labeler = Labeler()
    for entry in CATALOGUE:
        labels = {fine.label: fine.uncertain for fine in labeler.label(entry.example).labels}
        assert WORDS.with_implied(WORDS.read(WORDS.write(labels))) == labels


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ("pulmonary oedema?\r\nCardiomegaly.", {"pulmonary_edema": True, "enlarged_cardiac_silhouette": False}),
        ("Hernia (Uncertain), scoliosis;", {"hernia": True, "scoliosis": False}),
        ("None", {}),
    ],
)
def test_labels_as_people_type_them(cell, labels):
    assert WORDS.read(cell) == labels


def test_a_wrong_label_is_answered_with_the_nearest_and_not_repeated():
    with pytest.raises(BadCell, match=r'^entry 2 is not a label; the nearest is "Left pneumothorax"$'):
        WORDS.read("hernia; left pneumothroax")


def test_case_spaces_and_order_are_no_edit():
    assert cell_digest("Hernia; Left  mass") == cell_digest(" left mass\nhernia;") != cell_digest("Hernia")


@given(st.lists(st.tuples(*[st.integers(0, 200)] * 4), max_size=4))
def test_boxes_survive_their_cell(boxes):
    assert sorted(read_boxes(write_boxes(boxes))) == sorted(boxes)


@pytest.mark.parametrize(
    "cell", ["120130140150", "?", "1 2 3", "-5 2 3 4", "1,5 2,5 3 4", "400 10 100 10", "nan 1 1 1"]
)
def test_what_is_not_a_box_on_the_picture_is_refused(cell):
    with pytest.raises(BadCell, match="box 1"):
        read_boxes(cell)


def test_a_box_is_cut_to_the_film_and_refused_beside_it():
    film = Film("", "", 0, 600, 896, 0.5, 0.5, 74, 0)
    assert film.in_original_pixels(read_boxes("(64, 10, 30, 20)")) == [(0, 20, 40, 40)]
    with pytest.raises(BadCell, match="beside the film"):
        film.in_original_pixels([(0, 10, 30, 20)])
