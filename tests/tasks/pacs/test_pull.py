"""Against a real Orthanc."""

import datetime as dt
import json
import logging
import socket
from contextlib import closing

import pytest
from pydicom import uid

from cxrflow.tasks.ingest.whole import ingest_exports
from cxrflow.tasks.pacs.address import Tls
from cxrflow.tasks.pacs.callers import callers_from
from cxrflow.tasks.pacs.desk import open_desk
from cxrflow.tasks.pacs.inbox import Letterbox
from cxrflow.tasks.pacs.nightly import has_pacs, pull_recent
from cxrflow.tasks.pacs.receiver import receiving
from cxrflow.tasks.pacs.register import Register
from cxrflow.tasks.store.layout import Store
from support.dicom import film
from support.orthanc import running_orthanc
from support.pacs import held, structured_report, tiny
from support.site import NODULE

DAY = ("--from", "2019-03-14", "--to", "2019-03-14")
METHODS = ["get", "move", "web"]


@pytest.fixture(scope="module")
def orthanc(tmp_path_factory):
    """Its C-FIND says when it has cut an answer short. Its QIDO-RS does not, and its pages end there too."""
    with running_orthanc(tmp_path_factory.mktemp("orthanc"), LimitFindResults=6) as server:
        yield server


@pytest.fixture
def pacs(orthanc):
    orthanc.clear()
    return orthanc


@pytest.fixture
def pull(command):
    def run(*arguments, **options):
        result = command("pull", *arguments, "--json", "--rate", 1000, **options)
        return json.loads(result.stdout) if result.stdout else str(result.exception)

    return run


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr("cxrflow.tasks.pacs.archive._PAUSES", (0,))


def by(method, pacs):
    move = ["--method", "move", "--listen", pacs.peer_port]
    return {"get": [pacs.dicom_url], "move": [pacs.dicom_url, *move], "web": [pacs.web_url]}[method]


@pytest.mark.parametrize("method", METHODS)
def test_only_what_may_be_in_the_cohort_is_fetched_and_only_once(pacs, pull, inbox, caplog, method):
    caplog.set_level(logging.DEBUG)
    wanted = [film(seed=1, syntax=uid.JPEGLSLossless), structured_report(1, NODULE), tiny(2, BodyPartExamined=None)]
    pacs.upload(
        *wanted,
        tiny(2, BodyPartExamined="KNEE", SeriesInstanceUID="2.25.7002.2", SOPInstanceUID="2.25.7002.2.1"),
        tiny(3, Modality="CT", SOPClassUID=uid.CTImageStorage),
        structured_report(3, NODULE),
        tiny(4, BodyPartExamined="HAND"),
        structured_report(4, "No fracture."),
        tiny(5, StudyDate="20190315"),
    )
    first = pull(*by(method, pacs), *DAY)
    assert [first[name] for name in ("studies", "fetched", "out_of_cohort", "files", "complete")] == [4, 2, 2, 3, True]
    assert held(inbox).keys() == {dataset.SOPInstanceUID for dataset in wanted}
    assert held(inbox)[wanted[0].SOPInstanceUID].file_meta.TransferSyntaxUID == uid.JPEGLSLossless
    second = pull(*by(method, pacs), *DAY)
    assert (second["files"], second["requests"]) == (0, 1)
    assert pull(*by(method, pacs), *DAY, "--again")["files"] == 3
    assert pull(*by(method, pacs), *DAY, "--unfiltered")["files"] == 5
    assert not any(identifier in caplog.text for identifier in ("Quillfeather", "MRN0", "ACC0", "2.25."))


@pytest.mark.parametrize("method", ["get", "web"])
@pytest.mark.parametrize("has_times", [True, False])
def test_a_capped_day_is_listed_whole(pacs, pull, inbox, method, has_times):
    pacs.upload(*(tiny(n, StudyTime=f"{n:02}3000.25" if has_times else None) for n in range(23)))
    summary = pull(*by(method, pacs), *DAY)
    assert (summary["complete"], len(held(inbox))) == (True, 23)


@pytest.mark.parametrize("method", ["get", "web"])
def test_a_day_that_cannot_be_divided_is_not_called_complete(pacs, pull, method):
    pacs.upload(*(tiny(n, AccessionNumber="") for n in range(9)))
    summary = pull(*by(method, pacs), *DAY)
    assert (summary["complete"], summary["unlisted"]) == (False, 1)


@pytest.mark.parametrize("method", ["get", "web"])
def test_an_accession_list_brings_just_those_exams(pacs, pull, inbox, tmp_path, method):
    odd = "0042/É" if method == "get" else "0042/A"  # Orthanc's QIDO-RS matches nothing that has to be escaped.
    pacs.upload(tiny(1), tiny(2, AccessionNumber=odd), tiny(3, AccessionNumber="ACC000011"))
    (tmp_path / "list.csv").write_text(f"Ward;Acc No\n3;ACC00001\n4;{odd}\n5;ACC00009\n", "cp1252")
    summary = pull(*by(method, pacs), "--accessions", tmp_path / "list.csv")
    assert (summary["not_found"], {one.PatientID for one in held(inbox).values()}) == (1, {"MRN00001", "MRN00002"})


@pytest.mark.parametrize("method", METHODS)
def test_a_study_that_is_wanted_whole_takes_one_request(pacs, pull, inbox, method):
    pacs.upload(tiny(1), structured_report(1, NODULE))
    assert (pull(*by(method, pacs), *DAY)["requests"], len(held(inbox))) == (3, 2)


@pytest.mark.parametrize("method", ["get", "move"])
def test_a_days_whole_studies_share_one_request(pacs, pull, inbox, method):
    pacs.upload(tiny(1), structured_report(1, NODULE), tiny(2), tiny(3))
    summary = pull(*by(method, pacs), *DAY)
    assert (summary["requests"], summary["fetched"], summary["files"], len(held(inbox))) == (5, 3, 4, 4)
    pacs.upload(structured_report(2, NODULE))
    summary = pull(*by(method, pacs), *DAY)
    assert (summary["requests"], summary["unchanged"], summary["files"]) == (3, 2, 1)


def test_a_move_may_go_to_a_running_receiver_of_this_store(site, pacs, pull, inbox, tmp_path):
    def receiver(store):
        return receiving(
            open_desk(store).letterbox, ("127.0.0.1", pacs.peer_port), "CXRFLOW", callers_from(["ORTHANC"])
        )

    pacs.upload(tiny(1))
    move = (pacs.dicom_url, "--method", "move", *DAY)
    assert "cxrflow receive" in next(iter(pull(*move)["problems"]))
    with receiver(Store(tmp_path / "other")):
        assert "elsewhere" in next(iter(pull(*move)["problems"]))
    with receiver(site.store):
        assert pull(*move)["files"] == len(held(inbox)) == 1


def test_an_interrupted_pull_goes_on_where_it_stopped(pacs, pull, inbox, monkeypatch):
    def put_only_three(letterbox, content, put=Letterbox.put):
        if letterbox.files == 3:
            raise KeyboardInterrupt
        put(letterbox, content)

    pacs.upload(*(tiny(n, StudyDate=f"201903{10 + n // 2}") for n in range(6)))
    request = [pacs.web_url, "--from", "2019-03-10", "--to", "2019-03-12", "--again"]
    with monkeypatch.context() as patch:
        patch.setattr(Letterbox, "put", put_only_three)
        pull(*request)
    summary = pull(*request)
    assert (len(held(inbox)), summary["files"], summary["studies"]) == (6, 3, 4)


@pytest.mark.parametrize("method", METHODS)
def test_a_full_disk_stops_it_and_loses_nothing(site, pacs, pull, method):
    pacs.upload(tiny(1))
    site.configure(pacs={"min_free_mb": 10**12})
    assert "disk is full" in pull(*by(method, pacs), *DAY)
    site.configure()
    assert pull(*by(method, pacs), *DAY)["files"] == 1


@pytest.mark.parametrize("method", METHODS)
def test_a_file_past_the_limit_fails_only_its_study(site, pacs, pull, inbox, method):
    site.configure(limits={"max_file_bytes": 100_000})
    pacs.upload(film(seed=1), tiny(2))
    summary = pull(*by(method, pacs), *DAY)
    assert (summary["complete"], summary["failed"], len(held(inbox))) == (False, 1, 1)


def test_a_patient_who_opted_out_is_not_fetched(pacs, pull, inbox):
    pacs.upload(tiny(1), tiny(2))
    (inbox.folder.parent / "opt-out.txt").write_text("MRN00001\n")
    assert pull(pacs.web_url, *DAY)["opted_out"] == 1
    assert [dataset.PatientID for dataset in held(inbox).values()] == ["MRN00002"]


def test_the_nightly_pull_brings_new_films_late_reports_and_corrections(site, pacs, pull, command, inbox, calendar):
    assert (has_pacs(site.store), pull_recent(site.store)) == (False, None)
    pacs.upload(tiny(1), tiny(2, StudyDate="20190308"))
    assert pull(pacs.dicom_url, "--remember")["files"] == 0
    assert (has_pacs(site.store), pull_recent(site.store)["files"], pull_recent(site.store)["files"]) == (True, 1, 0)
    calendar.today += dt.timedelta(9)
    assert pull_recent(site.store)["files"] == 0
    calendar.today += dt.timedelta(4)
    pacs.upload(structured_report(1, NODULE), tiny(3))
    assert pull_recent(site.store)["files"] == 2
    calendar.today += dt.timedelta(5)
    pacs.clear()
    pacs.upload(tiny(1, PatientID="MRN00077"))
    assert (pull()["files"], held(inbox)[tiny(1).SOPInstanceUID].PatientID) == (1, "MRN00077")
    assert not any(b"ORTHANC" in path.read_bytes() for path in site.store.root.rglob("*") if path.is_file())
    assert command("pull", "--no-remember").exit_code == 0
    assert not has_pacs(site.store)


def test_missed_and_incomplete_nights_are_made_up(site, pacs, pull, calendar):
    pacs.upload(tiny(1))
    pull(pacs.web_url, "--remember")
    calendar.today += dt.timedelta(14)
    site.configure(limits={"max_file_bytes": 100})
    assert pull_recent(site.store)["failed"] == 1
    site.configure()
    assert pull_recent(site.store)["files"] == 1


def test_the_night_looks_back_at_days_that_were_pulled_from_its_own_pacs(site, pacs, pull, calendar):
    pacs.upload(tiny(1), tiny(2, StudyDate="20190315"))
    pull(pacs.web_url, *DAY)
    calendar.today += dt.timedelta(400)
    pull(pacs.web_url, "--remember")
    pull(pacs.dicom_url, "--from", "2019-03-15", "--to", "2019-03-15")
    pacs.upload(structured_report(1, NODULE), structured_report(2, NODULE, StudyDate="20190315"))
    assert pull_recent(site.store)["files"] == 1


def test_lost_stale_and_left_out_films_are_pulled_again(site, pacs, pull, inbox):
    site.configure(pacs={"audit_films": 0, "keep_left_out_days": 0})
    pacs.upload(film(seed=1), structured_report(1, NODULE), film(seed=2, lateral=True))
    pull(pacs.web_url, *DAY, "--remember")
    ingest_exports(site.store, [])
    before = site.content()
    assert (inbox.files(), pull("--missing")["files"]) == ([], 0)

    next(site.store.shards.glob("*.parquet")).unlink()
    assert (pull("--missing")["files"], pull("--missing")["files"]) == (1, 0)
    ingest_exports(site.store, [])
    assert site.content() == before

    site.configure(pacs={"audit_films": 0}, render={"window": "percentiles"})
    assert (pull("--missing")["files"], pull("--left-out")["files"]) == (1, 1)
    summary = ingest_exports(site.store, [])
    assert (summary.stale_films, summary.still_stale_films, summary.left_out) == (1, 0, {"lateral": 1})

    # As if the store were restored to before each file's correction.
    with closing(Register(inbox.folder.parent)) as register:
        register.record([passage._replace(audited="later") for passage in register.all_passages()])
    (lateral,) = inbox.files()
    lateral.unlink()
    (inbox.folder.parent / "opt-out.txt").write_text("MRN00002\n")
    pull("--missing")
    assert [dataset.PatientID for dataset in held(inbox).values()] == ["MRN00001"] * 2


def test_mistakes_name_their_cause(pacs, pull):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        assert "cannot be reached" in pull(f"dicom://ORTHANC@127.0.0.1:{port}", *DAY)
        assert "cannot be reached" in pull(f"http://127.0.0.1:{port}/dicom-web", *DAY)
    assert "AE title" in pull(pacs.dicom_url, "--ae-title", "UNKNOWN", *DAY)
    assert "DICOMweb root" in pull(pacs.web_url + "-typo", *DAY)
    assert "DICOMweb root" in pull(str(pacs.rest.base_url), *DAY)


@pytest.fixture(scope="module")
def secure(tmp_path_factory, pem):
    folder = tmp_path_factory.mktemp("secure")
    https = Tls(ca=pem.ca, certificate=pem.pacs.cert, key=pem.pacs.key).for_server()
    web = {"AuthenticationEnabled": True, "RegisteredUsers": {"ada": "pw7"}}
    dicom = {"DicomTlsCertificate": str(pem.pacs.cert), "DicomTlsPrivateKey": str(pem.pacs.key)}
    dicom |= {"DicomTlsEnabled": True, "DicomTlsTrustedCertificates": str(pem.ca)}
    with running_orthanc(folder, https=https, auth=("ada", "pw7"), **web, **dicom) as server:
        server.dicom_url = server.dicom_url.replace("dicom:", "dicoms:")
        server.upload(tiny(1))
        yield server


@pytest.mark.parametrize("method", METHODS)
def test_tls_checks_both_ends(secure, pull, pem, method):
    login = {"env": {"CXRFLOW_PACS_USER": "ada", "CXRFLOW_PACS_PASSWORD": "pw7"}}
    request = (*by(method, secure), *DAY, "--timeout", 5)
    ours = ("--tls-cert", pem.ours.cert, "--tls-key", pem.ours.key)
    stranger = ("--tls-cert", pem.stranger.cert, "--tls-key", pem.stranger.key)
    assert "cert" in pull(*request, *ours, "--tls-ca", pem.stranger.cert, **login)
    assert "cert" in pull(*request, *stranger, "--tls-ca", pem.ca, **login)
    assert "cert" in pull(
        request[0].replace("127.0.0.1", "localhost"), *request[1:], *ours, "--tls-ca", pem.ca, **login
    )
    assert pull(*by(method, secure), *DAY, *ours, "--tls-ca", pem.ca, **login)["files"] == 1


def test_credentials_may_lie_in_the_private_folder(secure, pull, pem, inbox):
    request = (secure.web_url, *DAY, "--tls-ca", pem.ca, "--tls-cert", pem.ours.cert, "--tls-key", pem.ours.key)
    assert "refused the credentials" in pull(*request)
    (inbox.folder.parent / "pacs-credentials.toml").write_text('user = "ada"\npassword = "pw7"\n')
    assert pull(*request)["files"] == 1
