import json

import pyarrow.parquet as pq
import pytest
from sklearn.metrics import cohen_kappa_score

from cxrflow.tasks.corrections.checked import only_checked
from cxrflow.tasks.corrections.history import list_imports, withdraw
from cxrflow.tasks.corrections.importing import import_sheet
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.store.workspace import open_state
from cxrflow.tasks.training.snapshots import snapshot_path, take_snapshot
from support.reviewing import command, read_csv, write_csv

YES = {"checked": "yes"}
BOXES = "SELECT x, y, width, height, corrected FROM boxes ORDER BY ALL"
STORED_BOX = (124.5, 100.5, 20.5, 30.5, False)


def test_confirmed_and_changed_rows_are_checked_and_untouched_ones_are_not(hospital, review, shown):
    before = {seed: shown(seed) for seed in (1, 2, 7, 8)}
    result = review(
        {
            1: YES,
            2: YES | {"notes": "Seen by Dr Wolstenholme", "reviewer": "Wolstenholme"},
            3: {"labels": "Right pleural effusion; Pneumonia"},
            7: {"class": "Normal. ", "notes": "not sure"},
            8: {"class": "lesion", "checked": "skip"},
        }
    )
    assert (result.exams, result.classes_changed, result.labels_changed, result.boxes_changed) == (3, 0, 1, 0)
    for seed, mark in {1: "checked", 2: "checked", 7: None, 8: None}.items():
        assert shown(seed) == (*before[seed][:2], mark, before[seed][3])
    effusion = "pleural_effusion_thickening"
    right = f"{effusion}|pleural_effusion|right"
    assert shown(3)[2:] == ("corrected", {"pneumonia", effusion, f"{effusion}|pleural_effusion", right})
    marked = "SELECT label FROM fine_labels JOIN label_catalogue USING (label_id) WHERE corrected"
    assert set(hospital.column(marked)) == {"pneumonia", right}
    changes = hospital.rows("SELECT label, original, reviewed FROM corrections")
    assert {("pneumonia", "uncertain", "present"), (f"{effusion}|pleural_effusion|left", "present", "absent")} < {
        *changes
    }
    assert hospital.rows(BOXES) == [STORED_BOX]
    assert not hospital.holds("Wolstenholme")


def test_what_was_left_alone_follows_the_class_into_training(hospital, review, shown):
    review({1: {"class": "lesion", "boxes": "100 120 30 20"}, 2: {"class": "normal"}, 5: {"class": "others"}})
    assert shown(1) == ("lesion", ["abnormal_other"], "corrected", {"mass_nodule"})
    assert shown(2) == ("normal", [], "corrected", {"normal_anatomy"})
    assert shown(5) == ("others", [], "corrected", set())
    assert hospital.rows(BOXES) == [(100, 120, 30, 20, True)]
    assert hospital.value("SELECT size_mm FROM boxes") == pytest.approx(60 * 400 / 896, abs=0.01)

    snapshot = pq.read_table(snapshot_path(hospital.store, take_snapshot(hospital.store, "positive")))
    films = only_checked(hospital.store, snapshot, "lesion-vs-all", "all").to_pylist()
    assert sorted((film["class"], film["boxes"]) for film in films) == [
        ("lesion", [[100, 120, 30, 20]]), ("normal", []), ("normal", []), ("others", []),
    ]  # fmt: skip

    # A second reviewer had the same sheet, and confirms it as it was.
    assert review({1: YES, 2: YES}).overruled == 2
    assert (shown(1)[0], shown(2)[0], hospital.rows(BOXES)) == ("normal", "lesion", [STORED_BOX])


def test_every_fault_is_named_by_row_and_column_and_nothing_is_imported(hospital, review):
    faults = {
        1: ("class", {"class": "Wolstenholme"}),
        2: ("boxes", {"boxes": "0 0 20 20"}),
        3: ("labels", {"labels": "Hernia; ask Wolstenholme"}),
        4: ("class", {"add_label": "Left nodule"}),
        5: ("class", {"labels": "Hernia"}),
        6: ("class", {"class": ""}),
        7: ("class", {"add_label": "Hernia"}),
        8: ("class", {"boxes": "100 100 20 20"}),
        9: ("checked", {"checked": "Wolstenholme"}),
        10: ("checked", {"checked": "no", "class": "normal"}),
        11: ("stamp", {"stamp": "1.2E+20"}),
        12: ("exam_id", YES | {"exam_id": hospital.ids[1]}),
        13: ("image_id", YES | {"image_id": "Wolstenholme"}),
    }
    with pytest.raises(CxrflowError) as refusal:
        review({seed: cells for seed, (_, cells) in faults.items()} | {14: YES})
    rows = sorted(enumerate(read_csv(hospital.sheet), 2), key=lambda numbered: numbered[1]["boxes"])
    for seed, (column, _) in faults.items():
        line = next(line for line, row in rows if hospital.ids[seed] in row["exam_id"])
        assert f"line {line}, column {column}:" in str(refusal.value), seed
    assert "Wolstenholme" not in str(refusal.value)
    assert list_imports(hospital.store) == []


def test_answers_in_a_column_that_is_not_read_are_not_passed_over(review):
    with pytest.raises(CxrflowError, match="Column 12 seems to hold answers"):
        review({1: YES | {"Correct class": "lesion"}})


def test_two_films_of_an_exam_may_not_disagree(hospital):
    first, second = (row for row in read_csv(hospital.sheet) if hospital.ids[2] in row["exam_id"])
    path = write_csv(hospital.folder / "two.csv", [first | YES, second | {"class": "normal"}])
    with pytest.raises(CxrflowError, match="line 3, column class: line 2 has this exam with another answer"):
        import_sheet(hospital.store, path)


@pytest.mark.parametrize("dropped", [(), ("stamp",), ("checked",), ("labels", "boxes", "report")])
def test_an_untouched_sheet_checks_nothing_whatever_columns_it_loses(hospital, dropped):
    rows = [{name: cell for name, cell in row.items() if name not in dropped} for row in read_csv(hospital.sheet)]
    with pytest.raises(CxrflowError, match="25 are neither confirmed nor changed"):
        import_sheet(hospital.store, write_csv(hospital.folder / "same.csv", rows, "utf-16", delimiter=";"))


def test_a_table_of_ones_own_answers_only_for_what_it_names(hospital, shown, monkeypatch):
    monkeypatch.setenv("CXRFLOW_KEY_FILE", str(hospital.folder / "no key"))
    ids, labels = hospital.ids, shown(3)[3]
    first = [{"Exam ID": ids[3], "Add labels": "hernia"}, {"Exam ID": ids[4], "Class": "others"}]
    import_sheet(hospital.store, write_csv(hospital.folder / "a.csv", first))
    assert shown(3)[3] == labels | {"hernia"}
    second = [{"exam_id": ids[3], "remove_label": "Pleural effusion"}]
    assert import_sheet(hospital.store, write_csv(hospital.folder / "b.csv", second)).overruled == 1
    assert shown(3) == ("others", ["airspace_opacification", "hiatus_hernia"], "corrected", {"pneumonia?", "hernia"})
    assert hospital.column("SELECT DISTINCT kind FROM labeler_agreement") == ["class"]
    snapshot = pq.read_table(snapshot_path(hospital.store, take_snapshot(hospital.store, "positive")))
    with pytest.raises(CxrflowError, match="has checked labels for fine-labels"):
        only_checked(hospital.store, snapshot, "fine-labels", "all")


def test_withdrawing_goes_back_one_review_at_a_time(hospital, review, shown):
    before, lesion = hospital.content(), {1: {"class": "lesion", "boxes": "100 120 30 20"}}
    assert review(lesion, dry_run=True).classes_changed == 1
    assert hospital.content() == before
    assert [review(lesion).import_id, review(lesion).import_id] == [1, None]
    assert review({1: {"class": "others", "add_label": "Hernia"}, 7: YES}).overruled == 1
    assert (shown(1)[0], hospital.rows(BOXES)) == ("others", [STORED_BOX])
    with open_state(hospital.store):  # A listing waits for no ingest, and needs no right to write.
        listed = json.loads(command(hospital, "review", "list", "--json"))["imports"]
    assert [(one["exams"], one["standing"], one["corrected"]) for one in listed] == [(1, 0, 0), (2, 2, 1)]

    command(hospital, "review", "withdraw", 2)
    assert (shown(1)[0], shown(7)[2], len(hospital.rows(BOXES))) == ("lesion", None, 2)
    with pytest.raises(CxrflowError, match="no import 2"):
        withdraw(hospital.store, [2])
    assert withdraw(hospital.store, exam_ids=[f"exam-{hospital.ids[1]}"]) == 1
    assert hospital.content() == before


def test_the_labelers_agreement_and_the_checked_test_set(hospital, review):
    review(
        dict.fromkeys(hospital.ids, YES) | {seed: {"class": "lesion"} for seed in (1, 7, 8)} | {2: {"class": "others"}}
    )
    rows = json.loads(command(hospital, "review", "agreement", "--json"))["agreement"]
    lesion, nodule = (next(row for row in rows if row["name"] == name) for name in ("lesion", "mass_nodule"))
    assert [lesion[count] for count in ("tp", "fp", "fn", "tn")] == [1, 1, 3, 19]
    assert nodule | {"kind": "class", "name": "lesion"} == lesion
    said, truth = zip(*hospital.rows("SELECT labeler_class = 'lesion', class = 'lesion' FROM reviews"), strict=True)
    assert (lesion["precision"], lesion["sensitivity"]) == (0.5, 0.25)
    assert lesion["kappa"] == pytest.approx(cohen_kappa_score(said, truth))
    assert "24 checked exams" in command(hospital, "review", "agreement")
    tests = hospital.column("SELECT image_id FROM images JOIN exams USING (exam_id) WHERE split = 'test' ORDER BY 1")
    assert hospital.column("SELECT image_id FROM checked_test_set ORDER BY 1") == tests != []
