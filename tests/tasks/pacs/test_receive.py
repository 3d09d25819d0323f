import errno
import json
import logging
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from pydicom import dcmread, uid
from pynetdicom import AE, evt

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.ingest.whole import ingest_exports
from cxrflow.tasks.pacs.address import Tls
from cxrflow.tasks.pacs.callers import callers_from
from cxrflow.tasks.pacs.desk import open_desk
from cxrflow.tasks.pacs.receiver import receiving
from cxrflow.tasks.pacs.wire import leave_responses_to_the_caller
from support.dicom import SYNTAXES, film, to_bytes
from support.orthanc import running_orthanc
from support.pacs import held, structured_report, tiny
from support.site import NODULE

# pynetdicom installs programs of the same names beside Python.
DCMTK = {name: shutil.which(name, path=os.defpath) for name in ("storescu", "echoscu")}
needs_dcmtk = pytest.mark.skipif(not all(DCMTK.values()), reason="Needs Debian's dcmtk.")


def dcmtk(program, port, *arguments, title="PACS", called="CXRFLOW"):
    command = [DCMTK[program], "-v", "-aet", title, "-aec", called, "127.0.0.1", str(port), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=60)


def send(port, *datasets):
    """The status of each."""
    entity = AE("PACS")
    for dataset in datasets:
        to_bytes(dataset)
        entity.add_requested_context(dataset.SOPClassUID, dataset.file_meta.TransferSyntaxUID)
    association = entity.associate("127.0.0.1", port, ae_title="CXRFLOW")
    leave_responses_to_the_caller(association)
    statuses = [association.send_c_store(dataset).Status for dataset in datasets]
    association.release()
    return statuses


@pytest.fixture
def listen(site):
    with ExitStack() as stack:

        def start(*allow, tls=None, port=0):
            letterbox, callers = open_desk(site.store).letterbox, callers_from(allow or ["PACS"])
            return stack.enter_context(receiving(letterbox, ("127.0.0.1", port), "CXRFLOW", callers, tls))

        yield start


@needs_dcmtk
@pytest.mark.filterwarnings("ignore:Invalid value")
def test_the_command_keeps_what_it_acknowledged_through_a_kill_and_stops_cleanly(site, inbox):
    for seed, stop in enumerate((signal.SIGKILL, signal.SIGTERM)):
        odd = site.film(seed, SOPInstanceUID=f"2.25.007.{seed}")  # pydicom would quote it in a warning.
        arguments = ["receive", "--store", site.store.root, "--allow", "PACS", "--listen", "0", "--json"]
        with subprocess.Popen(
            [sys.executable, "-m", "cxrflow.cli", *arguments], stdout=-1, stderr=-1, text=True
        ) as run:
            try:
                host, port = run.stderr.readline().split()[-1].strip(".").split(":")
                assert host == "127.0.0.1"
                assert dcmtk("echoscu", port).returncode == dcmtk("storescu", port, odd).returncode == 0
            finally:
                run.send_signal(stop)
            output, log = run.communicate()
    assert (run.returncode, json.loads(output)["files"], len(held(inbox))) == (0, 1, 2)
    assert not any(identifier in log for identifier in ("Quillfeather", "MRN0", "ACC0", "2.25."))
    modes = {stat.S_IMODE(path.stat().st_mode) for path in (inbox.folder, inbox.new, inbox.taken)}
    assert (modes, {stat.S_IMODE(path.stat().st_mode) for path in inbox.files()}) == ({0o700}, {0o600})


def test_every_syntax_arrives_unchanged_and_is_ingested(site, inbox, listen):
    site.configure(pacs={"audit_films": 0})
    films = [film(seed=seed, syntax=syntax) for seed, syntax in enumerate(SYNTAXES)]
    assert set(send(listen(), *films, structured_report(0, NODULE))) == {0}
    for sent in films:
        stored = held(inbox)[sent.SOPInstanceUID]
        assert stored.file_meta.TransferSyntaxUID == sent.file_meta.TransferSyntaxUID
        assert stored.PixelData.rstrip(b"\0") == sent.PixelData.rstrip(b"\0")
    summary = ingest_exports(site.store, [])
    assert (summary.new_films, summary.store["classes"], inbox.files()) == (len(SYNTAXES), {"lesion": 1}, [])


@needs_dcmtk
def test_storescu_need_not_convert_a_compressed_film(site, inbox, listen):
    sent = site.film(1, syntax=uid.JPEG2000Lossless)
    assert dcmtk("storescu", listen(), "--propose-j2k-lossless", "--combine", sent).returncode == 0
    assert [stored.PixelData for stored in held(inbox).values()] == [dcmread(sent).PixelData]


@needs_dcmtk
@pytest.mark.parametrize("pdu_bytes", [4096, 131072])
def test_a_film_of_many_fragments_arrives_byte_for_byte(site, inbox, listen, pdu_bytes):
    sent = [site.film(seed) for seed in range(3)]
    assert dcmtk("storescu", listen(), "--required", "--max-send-pdu", pdu_bytes, *sent).returncode == 0
    assert sorted(one.PixelData for one in held(inbox).values()) == sorted(dcmread(path).PixelData for path in sent)


def test_a_sender_that_breaks_off_leaves_nothing(inbox, listen):
    port, entity, sent = listen(), AE("PACS"), []
    entity.add_requested_context(uid.ComputedRadiographyImageStorage, uid.ExplicitVRLittleEndian)

    def hang_up(event):
        sent.append(len(event.data))
        if sum(sent) > 2_000_000:
            event.assoc.dul.socket.socket.shutdown(socket.SHUT_RDWR)

    association = entity.associate("127.0.0.1", port, ae_title="CXRFLOW", evt_handlers=[(evt.EVT_DATA_SENT, hang_up)])
    large = tiny(1)
    large.PixelData = bytes(6_000_000)
    assert "Status" not in association.send_c_store(large)
    assert (send(port, tiny(2)), list(held(inbox))) == ([0], [tiny(2).SOPInstanceUID])


def test_a_syntax_that_ingest_reads_is_chosen_over_one_that_it_does_not(listen):
    entity = AE("PACS")
    entity.add_requested_context(uid.SecondaryCaptureImageStorage, [uid.MPEG2MPML, uid.ImplicitVRLittleEndian])
    association = entity.associate("127.0.0.1", listen(), ae_title="CXRFLOW")
    association.release()
    assert association.accepted_contexts[0].transfer_syntax == [uid.ImplicitVRLittleEndian]


def test_orthanc_routes_to_it(tmp_path, inbox, listen):
    with running_orthanc(tmp_path / "orthanc") as pacs:
        pacs.upload(tiny(1), tiny(2, Modality="CT", SOPClassUID=uid.CTImageStorage), structured_report(1, NODULE))
        listen("ORTHANC@127.0.0.1", port=pacs.peer_port)
        pacs.send_all()
    assert sorted(dataset.Modality for dataset in held(inbox).values()) == ["CR", "CT", "SR"]


@needs_dcmtk
@pytest.mark.parametrize(
    ("allow", "titles"),
    [
        (["PACS"], {"title": "OTHER"}),
        (["PACS"], {"called": "OTHER"}),
        (["PACS@127.0.0.2"], {}),
        (["PACS@127.0.0.2", "OTHER@127.0.0.1"], {}),
    ],
)
def test_a_caller_needs_its_title_and_its_address(site, inbox, listen, capfd, allow, titles):
    port = listen(*allow)
    assert dcmtk("storescu", port, site.film(1), **titles).returncode != 0
    assert dcmtk("echoscu", port, **titles).returncode != 0
    assert inbox.files() == []
    assert "Refused" in capfd.readouterr().err


def test_callers_may_be_networks():
    (caller,) = callers_from(["PACS@127.0.8.0/24"])
    assert [caller.is_at(host) for host in ("127.0.8.9", "::ffff:127.0.8.9", "127.0.9.9")] == [True, True, False]


@pytest.mark.parametrize("rule", ["PACS@", "PACS@127.0.0.256", "@127.0.0.1", "A_TITLE_THAT_IS_TOO_LONG", "PACS@127.1"])
def test_a_malformed_caller_is_refused(rule):
    with pytest.raises(CxrflowError, match=r"address|AE title"):
        callers_from([rule])


@needs_dcmtk
def test_tls_admits_only_the_cas_certificates_and_a_silent_caller_blocks_nobody(site, inbox, listen, pem):
    port = listen(tls=Tls(ca=pem.ca, certificate=pem.ours.cert, key=pem.ours.key).for_server())
    trust = ["--add-cert-file", pem.ca]
    with socket.create_connection(("127.0.0.1", port)):
        for options in ([], ["--anonymous-tls", *trust], ["+tls", pem.stranger.key, pem.stranger.cert, *trust]):
            assert dcmtk("storescu", port, *options, site.film(1)).returncode != 0
        assert dcmtk("storescu", port, "+tls", pem.pacs.key, pem.pacs.cert, *trust, site.film(2)).returncode == 0
    assert [dataset.PatientID for dataset in held(inbox).values()] == ["MRN00002"]


def test_success_follows_the_flush_of_the_file_and_of_its_name(inbox, listen, monkeypatch):
    port, flushes, fsync = listen(), [], os.fsync

    def note(descriptor):
        flushes.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), len(inbox.files())))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", note)
    assert send(port, tiny(1)) == [0]
    assert flushes == [(False, 0), (True, 1)]


@pytest.mark.parametrize(("error", "status"), [(errno.ENOSPC, 0xA700), (errno.EDQUOT, 0xA700), (errno.EIO, 0x0110)])
def test_a_failed_write_is_refused_and_leaves_nothing(inbox, listen, monkeypatch, error, status):
    def fail(descriptor):
        raise OSError(error, os.strerror(error))

    port = listen()
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert send(port, tiny(1)) == [status]
    assert list(inbox.new.iterdir()) == []
    assert send(port, tiny(1)) == [0]


def test_room_is_left_on_the_disk(site, inbox, listen):
    site.configure(pacs={"min_free_mb": 10**12})
    assert (send(listen(), tiny(1)), inbox.files()) == ([0xA700], [])


@pytest.mark.parametrize("padding", [200_000, 5_000_000])
def test_a_file_past_the_limit_is_refused_and_the_next_is_not(site, inbox, listen, padding):
    site.configure(limits={"max_file_bytes": 100_000})
    large = tiny(1)
    large.PixelData = bytes(padding)
    assert (send(listen(), large, tiny(2)), list(held(inbox))) == ([0xC000, 0], [tiny(2).SOPInstanceUID])


@pytest.mark.parametrize(
    "noise", [b"GET / HTTP/1.1\r\n\r\n", b"\x01\x00\xff\xff\xff\xff", b"\x01\x00\x00\x00\x00\x09abc"]
)
def test_what_is_not_dicom_does_no_harm(listen, noise):
    port = listen()
    with socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(noise)
    assert send(port, tiny(1)) == [0]


@pytest.mark.filterwarnings("ignore:Invalid value")
def test_a_callers_text_reaches_no_path_and_no_log(inbox, listen, caplog, capfd):
    caplog.set_level(logging.DEBUG)
    assert send(listen(), tiny(1, SOPInstanceUID="../../Quillfeather", StudyInstanceUID="/Quillfeather")) == [0]
    (path,) = inbox.files()
    assert (path.parent, len(bytes.fromhex(path.stem))) == (inbox.new, 16)
    assert "Quillfeather" not in caplog.text + capfd.readouterr().err


def test_several_callers_may_send_the_same_film_at_once(inbox, listen):
    port = listen()
    with ThreadPoolExecutor(4) as pool:
        statuses = list(pool.map(lambda seed: send(port, *[tiny(0)] * 5, tiny(seed)), range(1, 5)))
    assert (statuses, len(held(inbox))) == ([[0] * 6] * 4, 5)


def test_a_port_in_use_is_named_as_the_cause(listen):
    with pytest.raises(CxrflowError, match="already in use"):
        listen(port=listen())
