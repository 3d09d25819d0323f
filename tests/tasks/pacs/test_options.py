import pytest

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.images.settings import CohortSettings
from cxrflow.tasks.pacs.accessions import read_accessions
from cxrflow.tasks.pacs.address import Pacs, Tls
from cxrflow.tasks.pacs.selection import wanted_series


@pytest.mark.parametrize(
    "content",
    [
        b"007\nA-12\n",
        b'\xef\xbb\xbf="007"\r\n\r\n"A-12"\r\n007',
        "007\nA-12\n".encode("utf-16"),
        b"ACCESSION NUMBER\n007\nA-12\n",
        b"Accession,Ward\n" + b"007,3\n" * 99 + b"A-12\0,4\n",
        b"Exams for the study\n\nMRN;Acc No\n5;007\n6;A-12\n7;\n",
    ],
    ids=["plain", "spreadsheet", "utf-16", "heading", "padded", "title"],
)
def test_an_accession_list_as_users_save_it(tmp_path, content):
    (tmp_path / "list").write_bytes(content)
    assert read_accessions(tmp_path / "list") == ["007", "A-12"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no accession"),
        ("MRN\n007\n", "accession"),
        ("MRN,Name\n007,Quillfeather\n", "accession"),
        ("1.23E+11\n", "rounded"),
        ("accession\nA1*\n", "wildcard"),
    ],
)
def test_a_bad_list_names_its_cause(tmp_path, content, cause):
    (tmp_path / "list").write_text(content)
    with pytest.raises(CxrflowError, match=cause):
        read_accessions(tmp_path / "list")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"url": "pacs:104"}, "Write the PACS as"),
        ({"url": "dicom://pacs.invalid:104"}, "Write the PACS as"),
        ({"url": "dicom://A@pacs.invalid:port"}, "Write the PACS as"),
        ({"url": "https://ada:pw7@pacs.invalid/"}, "credentials"),
        ({"url": "http://pacs.invalid/"}, "unencrypted"),
        ({"url": "dicom://A@pacs.invalid:104", "tls": {"ca": "ca.pem"}}, "dicoms://"),
        ({"url": "dicom://A@pacs.invalid:104", "listen": "104"}, "--method move"),
    ],
)
def test_a_bad_address_names_its_cause(fields, cause):
    with pytest.raises(CxrflowError, match=cause):
        Pacs(**fields)


def test_a_key_of_another_certificate_is_named(pem):
    with pytest.raises(CxrflowError, match="TLS files"):
        Tls(certificate=pem.ours.cert, key=pem.pacs.key).for_server()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["pull"], "Name a PACS"),
        (["pull", "--from", "2019-03-14", "--missing"], "Give one of"),
        (["pull", "--from", "2019-03-14", "--to", "2019-03-13"], "later than"),
        (["pull", "--from", "03/04/2019"], "%Y-%m-%d"),
        (["receive"], "--allow"),
        (["ingest"], "Name an EXPORT"),
        (["run"], "Name an EXPORT"),
    ],
)
def test_a_wrong_call_names_its_cause(command, arguments, cause):
    result = command(*arguments)
    assert result.exit_code != 0
    assert cause in result.output + str(result.exception)


@pytest.mark.parametrize(
    ("description", "series", "cohort", "wanted"),
    [
        ("XR CHEST", ["DX", "SR", "PR", "KO"], {}, ["DX", "SR", "PR"]),
        ("CT CHEST", ["CT", "OT", "SR"], {}, []),
        ("", ["OT"], {}, ["OT"]),
        ("XR CHEST", ["SR"], {}, ["SR"]),
        ("MR KNEE", ["SR"], {}, []),
        ("Mr Hand, portable", ["CR"], {}, ["CR"]),
        ("XR ABDOMEN", ["CR", "SR"], {}, []),
        ("XR ABDOMEN", ["CR", "SR"], {"body_parts": ["ABDOMEN"]}, ["CR", "SR"]),
        ("", ["RF"], {"modalities": ["RF"]}, ["RF"]),
    ],
)
def test_series_are_chosen_by_the_cohort(description, series, cohort, wanted):
    study = {"StudyDescription": description, "PatientName": "Hand^Tom"}
    chosen = wanted_series(study, [{"Modality": modality} for modality in series], CohortSettings(**cohort))
    assert [one["Modality"] for one in chosen] == wanted
