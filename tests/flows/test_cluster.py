"""One cluster serves these tests in order: the last few take its nodes away."""

import json
import re
import zipfile

import pytest

from support.cluster_clients import NAME
from support.ray_cluster import ADDRESS, HEAD_IP, OTHER_IP, finished, ray_cluster, wait_until
from support.site import CLEAR, EFFUSION, NODULE, Site, report

CLIENT = ("-m", "support.cluster_clients")
CXRFLOW = ("-m", "cxrflow.cli")
ON_CLUSTER = {"address": ADDRESS, "films_per_batch": 2, "reports_per_batch": 2}


@pytest.fixture(scope="module")
def unshared(tmp_path_factory):
    """A folder that only the head's machine has."""
    return tmp_path_factory.mktemp(NAME)


@pytest.fixture(scope="module")
def cluster(unshared):
    with ray_cluster() as cluster:
        cluster.start_node(HEAD_IP, "--num-cpus=1")
        cluster.start_node(OTHER_IP, "--num-cpus=1", without=unshared)
        yield cluster


@pytest.fixture(scope="module")
def twins(tmp_path_factory):
    """Two stores of one export: the first is filled on this machine, the second on the cluster."""
    local, remote = Site(tmp_path_factory.mktemp(NAME)), Site(tmp_path_factory.mktemp("remote"))
    remote.configure(cluster=ON_CLUSTER)
    return local, remote


@pytest.fixture
def site(site):
    site.configure(cluster=ON_CLUSTER, privacy={"mask_burned_in_text": False})
    return site


def add_exams(site, seeds):
    for seed in seeds:
        site.film(seed, f"{NAME}/IM{seed}", PatientName=f"{NAME}^Ada")
    site.table(f"ris{seeds[0]}.csv", *(report(seed, (CLEAR, NODULE, EFFUSION)[seed % 3]) for seed in seeds))


def whole(site):
    return site.content() | {"excluded": site.rows("FROM excluded ORDER BY ALL")}


def nodes_that(ran, did):
    (line,) = re.findall(rf"Batches by Ray node \({did}\): (.*)", ran.stderr)
    return set(re.findall(r"([\d.]+):", line))


def refusal(ran):
    assert (ran.returncode, "Traceback" in ran.stderr, NAME in ran.stderr) == (1, False, False), ran.stderr
    return ran.stderr.splitlines()[-1]


def test_two_nodes_make_the_store_of_one_machine(cluster, twins, private_home):
    local, remote = twins
    add_exams(local, range(10))
    (local.export / "cut short").write_bytes(local.film(20).read_bytes()[:5000])
    with zipfile.ZipFile(local.export / "more.zip", "w") as archive:
        archive.write(film := local.film(21), NAME)
    film.unlink()
    local.ingest()
    ran = cluster.run(*CXRFLOW, "ingest", local.export, "--store", remote.store.root, cwd=local.export / NAME)

    assert ran.returncode == 0, ran.stderr
    assert nodes_that(ran, "read films") == nodes_that(ran, "label reports") == {HEAD_IP, OTHER_IP}
    assert (len(remote.pixels()), remote.reasons) == (12, ["truncated"])
    assert whole(remote) == whole(local)
    records = [path.read_bytes() for path in (private_home / "prefect").glob("prefect.db*")]
    assert any(b"read DICOM" in record for record in records)
    assert not any(str(local.export).encode() in record for record in records)


def test_relabel_runs_on_the_cluster_and_needs_the_rules_on_the_share(cluster, twins, unshared):
    from cxrflow.tasks.store.relabel import relabel

    local, remote = twins
    for folder in (unshared, remote.folder):
        (folder / "rules.yaml").write_text("{}")
    remote.configure(cluster=ON_CLUSTER, labels={"site_rules": str(unshared / "rules.yaml")})
    before = whole(remote)
    ran = cluster.run(*CXRFLOW, "relabel", "--store", remote.store.root)
    assert (ran.returncode, f"On the Ray node {OTHER_IP}" in ran.stderr) == (1, True)
    assert whole(remote) == before

    local.configure(labels={"site_rules": str(remote.folder / "rules.yaml")})
    remote.configure(cluster=ON_CLUSTER, labels={"site_rules": "../rules.yaml"})
    relabel(local.store)
    ran = cluster.run(*CXRFLOW, "relabel", "--store", "store", "--json", cwd=remote.folder)
    assert json.loads(ran.stdout)["relabelled"] == 10
    assert nodes_that(ran, "label reports") == {HEAD_IP, OTHER_IP}
    assert whole(remote) == whole(local) != before


@pytest.fixture(scope="module")
def mishaps(cluster, tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("mishaps"))
    site.configure(cluster=ON_CLUSTER)
    ran = cluster.run(*CLIENT, "mishaps", site.store.root, site.film(1), cluster.folder)
    assert ran.returncode == 0, ran.stderr
    return json.loads(ran.stdout)


def test_a_decoder_that_crashes_or_hangs_costs_one_file(mishaps):
    assert mishaps["decoded"] == ["decoder_crashed", True, True, "decoder_hung", True]


def test_three_batches_for_each_core_are_held_at_a_time(mishaps):
    assert mishaps["ahead"] == 6


def test_what_spills_to_disk_is_illegible(mishaps):
    assert (mishaps["spilled"] > 0, mishaps["legible"]) == (True, 0)


def test_an_error_on_a_node_loses_its_text(mishaps):
    assert ("Stopped by ValueError" in mishaps["error"], NAME in mishaps["error"]) == (True, False)


def test_a_node_without_the_share_stops_the_run_and_no_film_is_blamed(cluster, site, unshared):
    site.export = unshared / "export"
    add_exams(site, range(8))
    ran = cluster.run(*CLIENT, "ingest", site.store.root, site.export)
    assert f"The Ray node {OTHER_IP} cannot read files" in refusal(ran)
    site.ingest()
    assert (len(site.pixels()), site.rows("FROM ingest_exclusions")) == (8, [])


def test_a_node_with_another_version_stops_the_run(cluster, site, tmp_path):
    (newer := tmp_path / "cxrflow-99.dist-info").mkdir()
    (newer / "METADATA").write_text("Name: cxrflow\nVersion: 99\n")
    ran = cluster.run(*CLIENT, "fail", site.store.root, PYTHONPATH=f"{tmp_path}:{cluster.variables['PYTHONPATH']}")
    assert re.search(r"has cxrflow [\d.]+ in place of 99\. Install the same", refusal(ran))


def test_the_cluster_needs_its_token(cluster, site, tmp_path):
    (tmp_path / "token").write_text("0" * 64)
    ran = cluster.run(*CLIENT, "fail", site.store.root, RAY_AUTH_TOKEN_PATH=str(tmp_path / "token"))
    assert "the cluster's token" in refusal(ran)


def test_a_cluster_that_is_down_is_named(cluster, site):
    site.configure(cluster={"address": f"{HEAD_IP}:1"})
    assert "does not answer (Connection refused)" in refusal(cluster.run(*CLIENT, "fail", site.store.root))


def test_a_node_that_dies_while_it_reads_loses_nothing(cluster, twins):
    local, remote = twins
    add_exams(local, range(30, 42))
    local.ingest()
    wait_until(lambda: not cluster.is_decoding(OTHER_IP), "the last run's decoders to end")
    running = cluster.start(*CLIENT, "ingest", remote.store.root, local.export)
    wait_until(lambda: cluster.is_decoding(OTHER_IP) or running.poll() is not None, "a decoder to start")
    assert running.poll() is None, finished(running).stderr
    cluster.kill_node(OTHER_IP)
    ran = finished(running)

    assert ran.returncode == 0, ran.stderr
    assert nodes_that(ran, "label reports") == {HEAD_IP}
    assert len(remote.pixels()) == 24
    assert whole(remote) == whole(local)


def test_ray_has_written_no_identifier_and_looked_for_nothing_outside(cluster, twins):
    written = {path.name: path.read_bytes() for path in cluster.files()}
    assert any(b"read films" in content for content in written.values())
    identifiers = (NAME.encode(), b"MRN000", b"ACC000", str(twins[0].export).encode())
    assert [name for name, content in written.items() if any(word in content for word in identifiers)] == []
    assert cluster.network.attempts_to_leave() == 0


def test_a_cluster_without_cores_is_not_waited_for(cluster, site):
    cluster.kill_node(HEAD_IP)
    cluster.start_node(HEAD_IP, "--num-cpus=0")
    site.configure(cluster=ON_CLUSTER | {"seconds_without_nodes": 1})
    assert "has no node with a core" in refusal(cluster.run(*CLIENT, "fail", site.store.root))
