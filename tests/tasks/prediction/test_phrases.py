import pytest

from cxrflow.tasks.labels.catalogue import load_catalogue
from cxrflow.tasks.prediction.phrases import finest, phrase, phrases


@pytest.mark.parametrize(
    ("label", "words"),
    [
        ("pleural_effusion_thickening|pleural_effusion|left|small", "Small left pleural effusion"),
        ("mass_nodule|nodule|upper|right", "Right upper zone nodule"),
        ("old_fracture|rib|left", "Old left rib fracture"),
        ("lobar_collapse|upper|left", "Left upper lobe collapse"),
        ("mediastinal_displacement|left", "Mediastinal displacement to the left"),
        ("enteric_tube_malpositioned|bronchus", "Misplaced enteric tube in the bronchus"),
        ("pneumonia|left|much_improved", "Left pneumonia (much improved)"),
    ],
)
def test_a_label_in_words(label, words):
    assert phrase(label) == words


def test_no_two_labels_read_alike():
    labels = [entry.label for entry in load_catalogue()]
    assert len(set(map(phrase, labels))) == len(labels)
    assert len(set(phrases(["hernia|mass", "opacity|mass"]).values())) == 2


def test_only_the_finest_labels_need_saying():
    labels = ["opacity", "opacity|left", "opacity|lower|left", "opacity|patchy", "scarring|left"]
    assert finest(labels) == labels[2:]
