import doctest
import subprocess
import sys
from itertools import count, islice

import pytest

from cxrflow.tasks.labels import labeler as labeler_module
from cxrflow.tasks.labels import parallel
from cxrflow.tasks.labels.alignment import PrefixIndex, align
from cxrflow.tasks.labels.labeler import MAX_REPORT_CHARACTERS, MAX_SENTENCE_CHARACTERS, Labeler
from cxrflow.tasks.labels.memo import Memo

LABELER = Labeler()


@pytest.mark.parametrize(
    "text",
    [
        "",
        " \n\t",
        "...",
        "FINDINGS: IMPRESSION:",
        "Clinical details: normal film last year.",
        "Kein Pneumothorax.",
        "Thorax normal. Erguss links.",
        "Cardiomegalia. Sin derrame pleural.",
        "Pas de pneumothorax. Examen normal.",
        "Radiografía de tórax normal.",
        "Normal. 右側に胸水あり。",
        "Правосторонний пневмоторакс.",
        pytest.param("The lungs are clear. " * (MAX_REPORT_CHARACTERS // 20), id="huge"),
        pytest.param("The lungs are clear. " + "effusion, " * (MAX_SENTENCE_CHARACTERS // 9), id="one huge sentence"),
    ],
)
def test_what_cannot_be_read_is_unclassified(text):
    result = LABELER.label(text)
    assert (result.report_class, result.labels, result.groups) == ("unclassified", (), ())


def test_a_foreign_sentence_in_an_english_report_keeps_its_findings_but_prevents_normal():
    english = "Normal heart size. The lungs are clear. No effusion. "
    assert LABELER.label(english).report_class == "normal"
    assert LABELER.label(english + "Erguss rechts.").report_class == "unclassified"
    assert LABELER.label(english + "Scoliosis. Erguss rechts.").report_class == "others"


def test_a_finding_has_its_place_section_and_modifiers():
    text = "HISTORY: Cough.\nIMPRESSION: New 1.2 x 0.8 cm spiculated\nNODULE in the right upper lobe."
    (finding,) = LABELER.label(text).findings
    assert text[finding.start : finding.end] == "NODULE"
    assert {name: value for name, value in finding.to_dict().items() if value and name not in ("start", "end")} == {
        "section": "impression",
        "concept": "nodule",
        "core": "mass_nodule",
        "type": "anatomical",
        "status": "present",
        "anatomy": "lung",
        "subanatomy": "upper_lobe",
        "location": "upper",
        "laterality": "right",
        "shape": "spiculated",
        "measure": "1.2 x 0.8 cm",
        "change": "new",
        "size_mm": 12.0,
        "pattern": "anatomical|yes|mass_nodule|lung|upper_lobe|upper|right||||||spiculated||1.2 x 0.8 cm||",
    }


@pytest.mark.parametrize(
    ("text", "size_mm"), [("A 14mm nodule.", 14), ("Mass of 3.5 cm.", 35), ("ETT 4 cm above the carina.", None)]
)
def test_sizes_are_in_millimetres(text, size_mm):
    assert LABELER.label(text).findings[0].size_mm == size_mm


@pytest.mark.parametrize(
    ("text", "groups"),
    [
        ("Cardiomegaly and a left effusion. No pneumothorax.", ("cardiomegaly", "pleural_abnormality")),
        ("Possible hiatus hernia.", ("hiatus_hernia",)),
        ("Reticular shadowing.", ("interstitial_shadowing",)),
        ("Right hydropneumothorax with a drain.", ("medical_device", "pleural_abnormality", "pneumothorax")),
        ("Rotated film.", ()),
    ],
)
def test_groups(text, groups):
    assert LABELER.label(text).groups == groups


def test_an_opacity_records_its_cause():
    assert LABELER.label("Opacity due to scarring.").findings[0].cause == "scarring"


@pytest.mark.parametrize(
    ("text", "cue", "rule"),
    [
        ("Cardiomegaly.", None, "stated"),
        ("No evidence of consolidation or effusion.", "no evidence of", "negation before"),
        ("Pneumonia cannot be excluded.", "cannot be excluded", "hedge after"),
        ("Removal of the drain.", "removal of", "resolved or removed"),
        ("Atelectasis versus scarring.", "versus", "one of alternatives"),
        ("NG tube tip in the oesophagus.", "oesophagus", "tip inside esophagus"),
    ],
)
def test_an_explanation_names_the_cue_and_the_rule(text, cue, rule):
    result = LABELER.label(text)
    explained = result.to_dict(explain=True)
    assert (explained["findings"][-1]["cue"], explained["findings"][-1]["rule"]) == (cue, rule)
    assert explained["class_rule"]
    assert "class_rule" not in result.to_dict()
    assert "cue" not in result.to_dict()["findings"][-1]


def test_parallel_equals_serial(monkeypatch):
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_SHARING", 0)
    texts = [entry.example for entry in LABELER.catalogue] * 3
    sharing = Labeler()
    monkeypatch.setattr(sharing, "label", None)  # Only the workers can label.
    assert list(sharing.label_many(enumerate(texts), workers=2)) == list(enumerate(map(LABELER.label, texts)))


def test_an_endless_input_is_read_only_a_little_ahead(monkeypatch):
    monkeypatch.setattr(parallel, "SECONDS_BEFORE_SHARING", 0)
    numbers = count()
    results = LABELER.label_many(((number, "Cardiomegaly.") for number in numbers), workers=2)
    assert [number for number, _ in islice(results, 3)] == [0, 1, 2]
    results.close()
    assert next(numbers) < 5_000


def test_a_memo_never_outgrows_its_limit():
    memo = Memo(str, limit=10)
    assert [memo[number] for number in range(95)] == list(map(str, range(95)))
    assert len(memo) <= 10


def test_spacy_and_negspacy_run_without_torch_which_can_still_be_imported():
    script = """
import sys
from cxrflow.tasks.labels.labeler import Labeler
Labeler().label("No 2cm mass, effusion or pneumothorax.")
assert "negspacy" in sys.modules and "spacy" in sys.modules and "torch" not in sys.modules
import importlib.util
assert importlib.util.find_spec("torch")
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_prefix_index_finds_word_forms_and_keeps_neighbours_apart():
    words = ["pneumonia", "pneumonectomy", "pneumothorax", "atelectasis"]
    index = PrefixIndex(words, words)
    assert index.word_form("atelectases") == "atelectasis"
    assert index.word_form("pneumonitis") is None


def test_alignment_allows_a_short_gap_only():
    assert align(["central", "catheter"], ["left", "central", "triple", "lumen", "catheter"]) == (1, 4)
    assert align(["central", "catheter"], ["central", *["word"] * 6, "catheter"]) is None
    assert align(["central", "catheter"], ["catheter", "central"]) is None


def test_the_documented_examples_run():
    outcome = doctest.testmod(labeler_module)
    assert outcome.attempted and not outcome.failed
