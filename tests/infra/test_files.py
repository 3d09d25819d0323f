"""What can be checked of infra/ without a Docker engine or a running systemd."""

import re
import shutil
import subprocess
import sys

import pytest

from support import compose
from support.ray_cluster import INFRA, read_variables

SERVICES = sorted(path.name for path in (INFRA / "systemd").glob("*.service"))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("St Ann $HOME")
    return compose.prepare(root / "compose", root, root / "the $store #1", root / "keys")


@pytest.fixture(scope="module")
def services(folder):
    return compose.services_in(folder)


@pytest.fixture(scope="module")
def units(tmp_path_factory):
    if not shutil.which("systemd-analyze"):
        pytest.skip("Needs systemd-analyze.")
    folder = shutil.copytree(INFRA / "systemd", tmp_path_factory.mktemp("units") / "system")
    for unit in folder.glob("*.service"):
        unit.write_text(unit.read_text().replace("/opt/cxrflow", sys.prefix))
    return folder


def passwords(folder):
    return {name: value for name, value in read_variables(folder / ".env").items() if len(value) == 48}


def test_each_site_gets_passwords_of_its_own_and_keeps_them(folder, tmp_path):
    other = compose.prepare(tmp_path / "compose", tmp_path, tmp_path / "store", tmp_path / "keys")
    assert len({*passwords(folder).values(), *(before := passwords(other)).values()}) == 12
    assert (other / ".env").stat().st_mode & 0o777 == 0o600
    again = subprocess.run([other / "make-env", tmp_path, "store", "keys"], cwd=tmp_path, capture_output=True)
    assert (again.returncode, passwords(other)) == (2, before)


def test_compose_refuses_to_start_without_any_one_password(folder, tmp_path):
    copy, text = shutil.copytree(folder, tmp_path / "compose"), (folder / ".env").read_text()
    for name, password in passwords(folder).items():
        (copy / ".env").write_text(text.replace(password, ""))
        assert f"{name} is missing a value" in compose.config(copy).stderr


def test_no_password_is_on_a_command_line(folder, services):
    commands = str([service.get("command") for service in services.values()])
    assert not any(password in commands for password in passwords(folder).values())


def test_ports_open_on_loopback_alone(services):
    ports = {name: port["host_ip"] for name, service in services.items() for port in service.get("ports", [])}
    assert ports == dict.fromkeys(("prefect", "mlflow", "receiver"), "127.0.0.1")


def test_services_have_no_privileges_and_workers_only_the_store(services):
    assert all(service["read_only"] and service["cap_drop"] == ["ALL"] for service in services.values())
    cpu, gpu = services["cpu-worker"], services["gpu-worker"]
    (volume,) = cpu["volumes"]
    assert volume["source"].replace("$$", "$").endswith("the $store #1")
    assert {name for name in gpu if gpu[name] != cpu.get(name)} == {"profiles", "deploy"}


def test_systemd_accepts_the_units(units):
    files = [*units.glob("*.service"), *units.glob("*.timer")]
    ran = subprocess.run(["systemd-analyze", "verify", *files], capture_output=True, text=True)
    assert (ran.returncode, [line for line in ran.stderr.splitlines() if "cxrflow" in line]) == (0, [])


@pytest.mark.parametrize("service", SERVICES)
def test_each_unit_is_hardened(units, service):
    command = ["systemd-analyze", "security", "--offline=true", "--threshold=30", units / service]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr


@pytest.mark.parametrize("service", SERVICES)
def test_each_units_options_exist(units, service):
    (line,) = re.findall("^ExecStart=(.*)", (units / service).read_text(), re.MULTILINE)
    command = re.split(r" (?:--|\$)", line)[0].split()
    usage = subprocess.run([*command, "--help"], capture_output=True, text=True, check=True).stdout
    assert set(re.findall(r"--[\w-]+", line)) <= set(re.findall(r"--[\w-]+", usage))
