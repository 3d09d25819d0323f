import csv
import io

import pytest

from cxrflow.tasks.labels.tools.tables import COLUMNS, WRITERS


def row(labeler, table, text, report_id="7"):
    file = io.StringIO()
    WRITERS[table]([(report_id, labeler.label(text))], file)
    (cells,) = csv.DictReader(io.StringIO(file.getvalue()))
    return cells


def test_the_columns_are_the_published_ones(labeler):
    assert ",".join(row(labeler, "chexpert", "")) == (
        "id,No Finding,Enlarged Cardiomediastinum,Cardiomegaly,Lung Lesion,Lung Opacity,Edema,Consolidation,Pneumonia,"
        "Atelectasis,Pneumothorax,Pleural Effusion,Pleural Other,Fracture,Support Devices"
    )
    assert ",".join(row(labeler, "nih", "")) == (
        "id,Finding Labels,Atelectasis,Cardiomegaly,Effusion,Infiltration,Mass,Nodule,Pneumonia,Pneumothorax,"
        "Consolidation,Edema,Emphysema,Fibrosis,Pleural_Thickening,Hernia"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Clear lungs. No effusion.", {"No Finding": 1, "Pleural Effusion": 0}),
        ("Clear lungs. Heart size normal.", {"No Finding": 1, "Cardiomegaly": 0}),
        ("Clear lungs. The mediastinum is normal.", {"No Finding": 1, "Enlarged Cardiomediastinum": 0}),
        ("A pacemaker. Clear lungs.", {"No Finding": 1, "Support Devices": 1}),
        ("Scoliosis. Clear lungs.", {}),
        ("No change.", {}),
        ("", {}),
        ("Possible pneumonia.", {"Pneumonia": -1}),
        ("No right effusion. Possible left effusion.", {"Pleural Effusion": -1}),
        ("Left effusion. Possible right effusion. No loculated effusion.", {"Pleural Effusion": 1}),
        ("The mediastinum is widened.", {"Enlarged Cardiomediastinum": 1}),
        ("A nodule in the left lung.", {"Lung Lesion": 1}),
        ("A rounded opacity in the left lung.", {"Lung Lesion": 1, "Lung Opacity": 1}),
        ("Pulmonary edema. Consolidation. Atelectasis.", {"Edema": 1, "Consolidation": 1, "Atelectasis": 1}),
        ("Hydropneumothorax.", {"Pneumothorax": 1, "Pleural Effusion": 1}),
        ("Pleural thickening. Old rib fracture.", {"Pleural Other": 1, "Fracture": 1}),
        ("The chest drain has been removed.", {"Support Devices": 0}),
    ],
)
def test_chexpert_values(labeler, text, expected):
    filled = {name: cell for name, cell in row(labeler, "chexpert", text).items() if cell and name != "id"}
    assert filled == {name: f"{value:.1f}" for name, value in expected.items()}


@pytest.mark.parametrize("name", COLUMNS["nih"])
def test_each_nih_finding_sets_its_column_alone(labeler, name):
    wording = {"Hernia": "hiatus hernia", "Mass": "lung mass"}.get(name, name.replace("_", " "))
    cells = row(labeler, "nih", f"There is {wording}.")
    assert {column: cell for column, cell in cells.items() if cell != "0"} == {
        "id": "7",
        "Finding Labels": name,
        name: "1",
    }


@pytest.mark.parametrize(
    ("text", "labels", "pneumonia"),
    [
        ("Pneumonia. Effusion. Cardiomegaly.", "Cardiomegaly|Effusion|Pneumonia", "1"),
        ("Possible pneumonia.", "No Finding", "0"),
        ("Scoliosis.", "No Finding", "0"),
        ("No change.", "", ""),
    ],
)
def test_nih_values(labeler, text, labels, pneumonia):
    cells = row(labeler, "nih", text)
    assert (cells["Finding Labels"], cells["Pneumonia"]) == (labels, pneumonia)


@pytest.mark.parametrize("table", WRITERS)
@pytest.mark.parametrize(
    ("given", "written"), [("=1+1", "'=1+1"), ("\t=1", "'\t=1"), ("-12", "-12"), ('007,"a"', '007,"a"')]
)
def test_an_id_stays_text(labeler, table, given, written):
    assert row(labeler, table, "", given)["id"] == written


def test_the_mapping_names_only_what_the_labeler_can_say(labeler):
    rules = labeler.rules
    known = {
        "concept": {concept.reported_as or name for name, concept in rules.concepts.items()},
        "core": rules.cores,
        "type": {core.type for core in rules.cores.values()},
        "anatomy": {rules.lineage(site)[-1] for site in rules.anatomy},
        "shape": rules.modifiers["shape"],
    }
    lines = [line for table in COLUMNS.values() for column in table.values() for line in column]
    assert [
        value for line in lines for field in known for value in line.get(field, ()) if value not in known[field]
    ] == []
