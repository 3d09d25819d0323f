import pytest

from cxrflow.tasks.analysis.examples import example_queries, question_of
from support.site import CLEAR, NODULE, report

# `exam` gives pseudonyms by number, and `...` is a value that depends on the key or the clock.
ANSWERS = {
    "box_sizes": lambda exam: [("under 10 mm", 1, 1)],
    "chexpert_prevalence": lambda exam: [
        ("No Finding", 3, 0, 0, 5), ("Pleural Effusion", 2, 0, 1, 5), ("Cardiomegaly", 1, 0, 1, 6),
        ("Lung Lesion", 1, 0, 0, 7), ("Pneumothorax", 1, 0, 3, 4), ("Support Devices", 1, 0, 0, 7),
        ("Pneumonia", 0, 1, 0, 7), *[(..., 0, 0, 0, 8)] * 7,
    ],
    "class_balance": lambda exam: [
        ("others", ..., ..., ..., 3), ("lesion", ..., ..., ..., 1), ("normal", ..., ..., ..., 1),
        ("unclassified", ..., ..., ..., 1),
    ],
    "commonest_findings": lambda exam: [
        ("pleural_effusion_thickening", 25.0, 2, 0, 1, 5), ("airway_tube", 12.5, 1, 0, 0, 7),
        ("airway_tube_malpositioned", 12.5, 1, 0, 0, 7), ("enlarged_cardiac_silhouette", 12.5, 1, 0, 1, 6),
        ("mass_nodule", 12.5, 1, 0, 0, 7), ("pneumonia", 12.5, 0, 1, 0, 7), ("pneumothorax", 12.5, 1, 0, 3, 4),
    ],
    "effusion_companions": lambda exam: [("enlarged_cardiac_silhouette", 1, 50.0, 4.0), ("pneumothorax", 1, 50.0, 4.0)],
    "largest_nodules": lambda exam: [
        (exam[2], 14.0, "present", "right", "There is a 1.4 cm nodule in the right upper lobe.")
    ],
    "last_nights": lambda exam: [(2, ..., "completed", 7, 1, 4, 5, 0, 1), (1, ..., "completed", 6, 0, 3, 3, 1, 0)],
    "left_out": lambda exam: [
        ("duplicate", "duplicate", "film", 1), ("out_of_cohort", "lateral", "film", 1),
        ("quarantined", "truncated", ..., 1),
    ],
    "lesion_after_normal": lambda exam: [(..., exam[1], exam[2], 60)],
    "lesions_by_age_and_sex": lambda exam: [
        (50, "F", 2, 1, 50.0), (60, "F", 1, 0, 0.0), (70, "M", 3, 0, 0.0), (None, None, 2, 0, 0.0)
    ],
    "misplaced_tubes": lambda exam: [("airway_tube_malpositioned", "present", 1)],
    "nih_combinations": lambda exam: [
        ("No Finding", 4), ("Cardiomegaly|Effusion", 1), ("Effusion|Pneumothorax", 1), ("Nodule", 1)
    ],
    "patient_history": lambda exam: [
        (1, 0, 58, "normal", ...), (2, 60, 58, "lesion", ...),
        (3, 517, 60, "others", "Cardiomegaly. Bilateral pleural effusions."),
    ],
    "pneumothorax_by_side": lambda exam: [("left", 1)],
}  # fmt: skip


@pytest.mark.parametrize("name", example_queries())
def test_an_example_gives_the_right_answer(archive, name):
    rows, expected = archive.rows(example_queries()[name]), ANSWERS[name](archive.exam)
    assert len(rows) == len(expected), rows
    for row, wanted in zip(rows, expected, strict=True):
        assert tuple(... if cell is ... else value for value, cell in zip(row, wanted, strict=True)) == wanted


def test_the_splits_of_class_balance_add_up(archive):
    assert [sum(row[1:4]) for row in archive.rows(example_queries()["class_balance"])] == [3, 1, 1, 1]


def test_no_example_counts_an_exam_or_a_patient_twice(site):
    texts = [CLEAR, CLEAR, NODULE, NODULE, "Left pneumothorax. IMPRESSION: Pneumothorax."]
    texts += ["Left pneumothorax. Right pneumothorax.", "Pneumothorax.", "Possible left pneumothorax."]
    dates = [{"MRN": "MRN00001", "Study Date": f"2019-0{month}-13"} for month in range(1, 9)]
    site.table("ris.csv", *(report(seed, text, **dates[seed]) for seed, text in enumerate(texts)))
    site.ingest()
    assert site.rows(example_queries()["pneumothorax_by_side"]) == [("bilateral", 1), ("left", 1), ("not stated", 1)]
    assert [row[-1] for row in site.rows(example_queries()["lesion_after_normal"])] == [28]


@pytest.mark.parametrize("name", example_queries())
def test_an_example_opens_with_its_question(name):
    assert "\n" not in question_of(example_queries()[name])
