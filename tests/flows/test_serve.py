"""Real servers and workers. The first store's `serve` starts the servers, and a second store shares them."""

import datetime as dt
import json
import os
import re
import shutil
import socket
import time
from contextlib import ExitStack, suppress
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace

import httpx
import psutil
import pytest

from cxrflow.flows.names import served_name
from cxrflow.tasks.pacs.address import Pacs, remember
from cxrflow.tasks.schedule.journal import journalled
from cxrflow.tasks.schedule.retraining import new_labelled_films, waiting_since
from cxrflow.tasks.schedule.status import read_status
from cxrflow.tasks.schedule.timetable import HOUR
from cxrflow.tasks.store.lock import writing
from cxrflow.tasks.store.workspace import prepare_store
from support.dicom import film
from support.guarded import LOOPBACK, guard_network
from support.orthanc import running_orthanc
from support.planted import tiny_changes
from support.ray_cluster import wait_for_end
from support.serving import running_hook, serving
from support.site import CLEAR, NODULE, Site, cxrflow, report

EXAMS = 30
ENDED = {"COMPLETED", "FAILED", "CRASHED"}
OPEN_STATES = {"PENDING", "RUNNING", "CANCELLING"}


class Prefect:
    def __init__(self, client):
        self.client = client

    def ask(self, method, path, **body):
        """Like Prefect's own client, it tries again while the server's SQLite is busy."""
        for _ in range(500):
            if (response := self.client.request(method, path, json=body)).status_code != 503:
                break
            time.sleep(0.2)
        return response.raise_for_status().json()

    def find(self, kind, **filters):
        return self.ask("POST", f"/{kind}/filter", **filters)

    def deployment(self, flow, site):
        return self.ask("GET", f"/deployments/name/{flow}/{served_name(site.store)}")

    def runs(self, flow, site, *states):
        runs = self.find("flow_runs", deployments={"id": {"any_": [self.deployment(flow, site)["id"]]}})
        return [run for run in runs if run["state_type"] in states]

    def tasks(self, run):
        """Their records arrive in the background, and may lag behind the run."""
        return {task["name"]: task for task in self.find("task_runs", flow_runs={"id": {"any_": [run["id"]]}})}

    def ended_tasks(self, run, *names):
        tasks = self.tasks(run)
        return set(names) <= set(tasks) and all(task["state_type"] in ENDED for task in tasks.values()) and tasks

    def start(self, flow, site, **body):
        path = f"/deployments/{self.deployment(flow, site)['id']}/create_flow_run"
        return self.ask("POST", path, **body)


def command_of(process):
    with suppress(psutil.NoSuchProcess):
        return process.cmdline()
    return []


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A store that is served every minute, beside an Orthanc that has a day's films."""
    folder = tmp_path_factory.mktemp("first")
    site = Site(folder)
    site.export = site.export.rename(folder / "Quillfeather")
    guard, hosts = guard_network(folder / "guard")
    (folder / "key").write_text("a key that is only for the schedule's tests")  # It decides the split.
    recipe = "".join(f"\ntrain.recipe.{name} = {json.dumps(value)}" for name, value in tiny_changes("oquab").items())
    site.configure(
        privacy={"mask_burned_in_text": False}, schedule={"models": ["oquab"], "retries": 0}, train={"preset": "small"}
    )
    site.store.settings_file.write_text(site.store.settings_file.read_text() + recipe)
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("CXRFLOW_KEY_FILE", str(folder / "key"))
        pacs, hook = stack.enter_context(running_orthanc(folder / "pacs")), stack.enter_context(running_hook())
        private = prepare_store(site.store)
        remember(private, Pacs(url=pacs.web_url))
        site.table("ris.csv", *(report(seed, (NODULE, CLEAR)[seed % 2]) for seed in range(EXAMS)))
        today = f"{dt.date.today():%Y%m%d}"
        pacs.upload(*(film(seed=seed, StudyDate=today) for seed in range(EXAMS)))
        # This stands for every night of the next hour, so that none is caught up: only the schedule starts one.
        with journalled(site.store, "ingest") as run:
            run.started += HOUR
        env = os.environ | guard | {"CXRFLOW_WEBHOOK_URL": hook.url, "PREFECT_WORKER_QUERY_SECONDS": "2"}
        options = ["--cron", "* * * * *", "--timezone", "Asia/Kolkata", "--retrain-after", EXAMS, "--score"]
        options += ["--store", site.store.root, "--prefect-port", 0, "--mlflow-port", 0]
        served = stack.enter_context(serving(folder / "log", site.export, *options, env=env))
        login = dict(re.findall(r"export (\w+)=(\S+)", Path(served.said(r"Login +(\S+)")).read_text()))
        auth = tuple(login["PREFECT_API_AUTH_STRING"].split(":"))
        # The server closes an idle connection just when the client would use it again.
        options = {"auth": auth, "trust_env": False, "timeout": 120, "headers": {"Connection": "close"}}
        prefect, mlflow = (
            stack.enter_context(httpx.Client(base_url=url, **options))
            for url in (login["PREFECT_API_URL"], served.said(r"MLflow +(\S+)"))
        )
        prefect = Prefect(prefect)
        yield SimpleNamespace(
            site=site, served=served, prefect=prefect, mlflow=mlflow, hook=hook, private=private, hosts=hosts,
            env=env, login=login,
        )  # fmt: skip


@pytest.fixture(scope="module")
def retrained(first):
    """The runs of `retrain`, once the first night has started one and it has ended."""
    prefect, site, until = first.prefect, first.site, first.served.until
    until(lambda: prefect.runs("nightly", site, "RUNNING", *ENDED))
    prefect.ask("POST", f"/deployments/{prefect.deployment('nightly', site)['id']}/pause_deployment")
    for night in until(lambda: prefect.runs("nightly", site, *ENDED)):
        assert night["state_type"] == "COMPLETED", night["state"]["message"]
    assert prefect.runs("retrain", site, "SCHEDULED", *OPEN_STATES, *ENDED), first.served.log
    return until(lambda: prefect.runs("retrain", site, *ENDED))


def test_the_deployments_are_registered_by_module_with_the_time_zone(first):
    nightly, retrain = (first.prefect.deployment(flow, first.site) for flow in ("nightly", "retrain"))
    assert nightly["entrypoint"] == "cxrflow.flows.nightly.nightly_flow"
    assert retrain["entrypoint"] == "cxrflow.flows.retrain.retrain_flow"
    assert [each["schedule"]["timezone"] for each in nightly["schedules"]] == ["Asia/Kolkata"]
    assert nightly["work_pool_name"] != retrain["work_pool_name"]


def test_both_servers_want_the_password(first):
    assert (first.private / "login.env").stat().st_mode & 0o077 == 0
    search = {"url": "/api/2.0/mlflow/experiments/search", "json": {"max_results": 5}}
    for client, request in ((first.prefect.client, {"url": "/flows/filter"}), (first.mlflow, search)):
        assert client.post(**request).status_code == 200
        assert client.post(**request, auth=None).status_code == 401
        assert client.post(**request, auth=("cxrflow", "guess")).status_code == 401
    assert first.mlflow.post(**search, headers={"Origin": "http://127.0.0.1:9"}).status_code == 403
    assert first.mlflow.get("/ajax-api/3.0/mlflow/assistant/config").status_code == 403


def test_a_taken_port_is_named(first, site):
    port = first.prefect.client.base_url.port
    ran = cxrflow("serve", site.export, "--store", site.store.root, "--prefect-port", port, timeout=300)
    assert (ran.returncode, f"Port {port}, for Prefect, is taken" in ran.stderr) == (1, True)


def test_a_scheduled_run_labels_films_sent_to_orthanc_and_starts_a_retraining(first, retrained):
    query = "SELECT class, count(*) FROM images JOIN exam_labels USING (exam_id) GROUP BY 1 ORDER BY 1"
    assert first.site.rows(query) == [("lesion", EXAMS // 2), ("normal", EXAMS // 2)]
    assert [run["state_type"] for run in retrained] == ["COMPLETED"], retrained[0]["state"]["message"]
    assert new_labelled_films(first.site.store, ["oquab"]) == {"oquab": 0}

    (summary,) = [each for each in first.prefect.find("artifacts") if f"Started, for {EXAMS} new" in str(each["data"])]
    assert "Pulled from the PACS" in summary["data"]
    first.served.said("(The night has ended)")
    (night,) = first.prefect.find("flow_runs", flow_runs={"id": {"any_": [summary["flow_run_id"]]}})
    assert night["auto_scheduled"]
    chains = (["pull from the PACS", "ingest", "score new films", "retrain if due"], ["find files", "read DICOM"])
    tasks = first.served.until(lambda: first.prefect.ended_tasks(night, *chains[0], *chains[1]))
    for chain in chains:
        for before, after in pairwise(chain):
            assert [edge["id"] for edge in tasks[after]["task_inputs"]["wait_for"]] == [tasks[before]["id"]]


def test_the_next_night_scores_with_the_new_champion_and_does_not_retrain(first, retrained):
    run = first.prefect.start("nightly", first.site)["id"]
    first.served.until(lambda: run in [each["id"] for each in first.prefect.runs("nightly", first.site, *ENDED)])
    assert not first.prefect.runs("nightly", first.site, "FAILED", "CRASHED")
    assert first.site.rows("SELECT model, count(*) FROM predictions GROUP BY 1") == [("oquab-lesion-vs-all", EXAMS)]
    assert len(first.prefect.runs("retrain", first.site, "SCHEDULED", "COMPLETED", *OPEN_STATES)) == 1
    assert first.hook.messages == []


def test_mlflow_serves_the_stores_artifacts(first, retrained):
    champion = {"name": "oquab-lesion-vs-all", "alias": "champion"}
    run = first.mlflow.get("/api/2.0/mlflow/registered-models/alias", params=champion).json()["model_version"]["run_id"]
    assert first.mlflow.get("/get-artifact", params={"run_id": run, "path": "snapshot.parquet"}).content[:4] == b"PAR1"


def test_the_browser_shows_the_summary_and_reaches_no_other_host(first, retrained):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Needs chromium on the path.")
    from playwright.sync_api import sync_playwright

    summary = next(each for each in first.prefect.find("artifacts") if "Started, for" in str(each["data"]))
    offline = ["--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
    ui, failures = first.prefect.client.base_url.join("/v2"), []
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=offline).new_page()
        page.set_default_timeout(180_000)
        page.on("requestfailed", lambda request: "127.0.0.1" in request.url or failures.append(request.failure))
        page.goto(f"{ui}/")
        page.fill("input[type=password]", first.login["PREFECT_API_AUTH_STRING"])
        page.keyboard.press("Enter")
        page.wait_for_url("**/dashboard*")
        page.goto(f"{ui}/artifacts/artifact/{summary['id']}")
        page.get_by_role("cell", name="class:lesion").wait_for()
        with page.expect_event("requestfailed", lambda request: "127.0.0.1" not in request.url):
            page.goto(f"{ui}/work-pools/create")  # Its logos lie on GitHub.
    assert set(failures) == {"csp"}
    assert "default-src 'self'" in first.mlflow.get("/").headers["content-security-policy"]


def test_killed_missed_and_failed_runs_of_a_second_store(first, retrained, site):
    prefect, store = first.prefect, site.store
    site.configure(schedule={"retries": 1, "retry_minutes": 0, "models": ["oquab"]})
    site.table("ris.csv", report(1))
    with ExitStack() as stack:
        hook, closed_port = stack.enter_context(running_hook()), stack.enter_context(socket.socket())
        closed_port.bind(("127.0.0.1", 0))
        env = first.env | first.login | {"CXRFLOW_WEBHOOK_URL": hook.url}
        env["MLFLOW_TRACKING_URI"] = f"sqlite:///{store.mlflow_database}"
        in_half_a_day = f"0 {(dt.datetime.now(dt.UTC).hour + 12) % 24} * * *"
        arguments = (
            site.export,
            "--store",
            store.root,
            "--gpu-pool",
            "gpu",
            "--cron",
            in_half_a_day,
            "--timezone",
            "UTC",
        )
        private = prepare_store(store)

        def night_at_work():
            runs = prefect.runs("nightly", site, "RUNNING")
            return runs and prefect.tasks(runs[0]).get("ingest", {}).get("state_type") == "RUNNING" and runs[0]

        # The lock keeps each night at its ingest.
        with writing(store), serving(site.folder / "log", *arguments, env=env) as served:
            served.said(r"Serving (\S+)")
            killed = served.until(night_at_work)
            engine = next(child for child in served.descendants() if "prefect.engine" in command_of(child))
            engine.kill()
            served.until(lambda: (run := night_at_work()) and run["name"] == "restart")
            assert served.until(lambda: prefect.ended_tasks(killed, "ingest"))["ingest"]["state_type"] == "CRASHED"
            assert served.until(lambda: hook.kinds) == ["night_killed"]

            children = served.descendants()
            served.process.kill()
            wait_for_end(children)
        assert read_status(store).nights[-1].outcome == "killed"
        assert len(prefect.runs("nightly", site, "RUNNING")) == 1

        for days in range(30):
            due = dt.datetime.now(dt.UTC) - dt.timedelta(days=days, minutes=30)
            prefect.start("nightly", site, state={"type": "SCHEDULED", "state_details": {"scheduled_time": str(due)}})
        prefect.start("retrain", site)
        remember(private, Pacs(url=f"http://127.0.0.1:{closed_port.getsockname()[1]}/dicom-web"))
        served = stack.enter_context(serving(site.folder / "log", *arguments, env=env))
        (night,) = served.until(lambda: prefect.runs("nightly", site, "COMPLETED", "FAILED"))
        assert night["state_type"] == "COMPLETED"
        assert site.value("SELECT count(*) FROM reports") == 1
        pull = "pull from the PACS"
        assert served.until(lambda: prefect.ended_tasks(night, pull))[pull]["run_count"] == 2
        assert [len(prefect.runs("nightly", site, state)) for state in ("CANCELLED", "CRASHED")] == [29, 2]
        assert waiting_since(store) is not None

        worker = stack.enter_context(serving(site.folder / "worker", "--worker", "gpu", env=env))
        worker.until(lambda: prefect.runs("retrain", site, "FAILED"))
        assert hook.kinds == ["night_killed", "pull_failed", "retraining_failed"]
        assert "0 labelled films" in hook.messages[-1]["text"]
        assert len(prefect.runs("nightly", site, "COMPLETED", *OPEN_STATES)) == 1
        crashed = prefect.runs("nightly", site, "CRASHED")
        served.until(lambda: all(prefect.ended_tasks(run, "ingest") for run in crashed))


def test_sigterm_stops_everything_and_nothing_has_leaked(first, retrained):
    children = first.served.descendants()
    assert len(children) >= 3
    first.served.process.terminate()
    assert first.served.process.wait(120) == 0
    wait_for_end(children)

    assert set(first.hosts.read_text().split()) <= LOOPBACK
    recorded = b"".join(path.read_bytes() for path in (first.private / "prefect").glob("prefect.db*"))
    recorded += first.served.log.encode() + json.dumps(first.hook.messages).encode()
    assert b"Pulled from the PACS" in recorded
    for secret in ("Quillfeather", "ACC000", "hookSecretPart", first.login["PREFECT_API_AUTH_STRING"].split(":")[1]):
        assert secret.encode() not in recorded
        assert not first.site.holds(secret)
