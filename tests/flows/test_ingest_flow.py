import json
import os
import random

import httpx

from cxrflow.flows.local_server import local_server
from support.site import cxrflow, report


def test_a_configured_server_records_a_failed_night_without_its_paths(site, private_home):
    site.table("ris.csv", report(1))
    for number in range(3):
        (site.export / f"Quillfeather{number}").write_bytes(random.Random(number).randbytes(999))
    with local_server(private_home / "prefect") as (url, credentials):
        environment = os.environ | {"PREFECT_API_URL": url, "PREFECT_API_AUTH_STRING": credentials}
        ran = cxrflow("ingest", site.export, "--store", site.store.root, "--json", env=environment)
        options = {"trust_env": False, "timeout": 120}
        assert httpx.post(f"{url}/flow_runs/filter", **options).status_code == 401
        options["auth"] = tuple(credentials.split(":"))
        # Other tests record into this database too.
        latest = {"flows": {"name": {"any_": ["ingest"]}}, "sort": "EXPECTED_START_TIME_DESC", "limit": 1}
        (run,) = httpx.post(f"{url}/flow_runs/filter", json=latest, **options).json()
        logs = httpx.post(f"{url}/logs/filter", json={"logs": {"flow_run_id": {"any_": [run["id"]]}}}, **options).json()

    assert (ran.returncode, "Most of the input could not be read" in ran.stderr) == (1, True)
    assert json.loads(ran.stdout)["counts"]["files_quarantined"] == 3
    assert site.value("SELECT count(*) FROM reports") == 1
    assert (run["parameters"]["store"], run["state_type"]) == (str(site.store.root), "FAILED")
    recorded = json.dumps([run, logs]) + ran.stdout + ran.stderr
    assert "files_quarantined" in json.dumps(logs)
    assert "Quillfeather" not in recorded
    assert str(site.export) not in recorded
