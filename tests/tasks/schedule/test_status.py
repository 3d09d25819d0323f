import datetime as dt
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress

import duckdb
import pytest

from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.ingest.request import check_exports
from cxrflow.tasks.schedule import webhook
from cxrflow.tasks.schedule.journal import Run, journalled, read_runs
from cxrflow.tasks.schedule.retraining import note_waiting
from cxrflow.tasks.schedule.run_checks import check_nights
from cxrflow.tasks.schedule.served import with_options
from cxrflow.tasks.schedule.settings import ScheduleSettings
from cxrflow.tasks.schedule.status import read_status
from cxrflow.tasks.schedule.timetable import DAY, HOUR
from cxrflow.tasks.schedule.watch import failure_to_start_watched, watched
from cxrflow.tasks.store.workspace import open_state, prepare_store
from support.serving import running_hook
from support.site import NODULE, Site, cxrflow, report


@pytest.fixture(scope="module")
def first_night(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("first"))
    site.configure(privacy={"mask_burned_in_text": False})
    site.film(0, Manufacturer="Acme", ManufacturerModelName="One")
    site.table("ris.csv", *map(report, range(60)))
    site.ingest()
    return site


@pytest.fixture
def running(site, first_night):
    shutil.copytree(first_night.store.root, site.store.root, symlinks=True, dirs_exist_ok=True)
    return site


@pytest.fixture
def hook(monkeypatch):
    monkeypatch.setattr(webhook, "_SECONDS_BEFORE_TRIES", (0, 0, 0))
    with running_hook() as hook:
        monkeypatch.setenv("CXRFLOW_WEBHOOK_URL", hook.url)
        yield hook


def kinds(site, hours_on=0):
    return [alert.kind for alert in read_status(site.store, time.time() + hours_on * HOUR).alerts]


def fail(site, error=None, kind="night"):
    with suppress(Exception), watched(site.store, kind):
        raise error or CxrflowError("The share is away.")


def succeed(site, kind="night"):
    with watched(site.store, kind):
        pass


def test_exit_codes(running, tmp_path):
    def status(store=running.store.root):
        ran = cxrflow("status", "--store", store, "--json", env=os.environ | {"CXRFLOW_KEY_FILE": str(tmp_path / "no")})
        return ran.returncode, json.loads(ran.stdout)

    with open_state(running.store):
        code, found = status()
    assert (code, found["state"], found["ingests"][0]["new_reports"]) == (0, "ok", 60)
    fail(running, kind="retraining")
    assert status()[0] == 1
    fail(running)
    ran = cxrflow("status", "--store", running.store.root)
    assert (ran.returncode, ran.stdout[:9], "The share is away." in ran.stdout.splitlines()[0]) == (
        2,
        "CRITICAL:",
        True,
    )
    assert status(tmp_path / "nowhere")[0] == 3
    assert cxrflow("status", "--store", running.store.root, "--nigths", 3).returncode == 3


def test_a_store_of_the_last_release_is_not_taken_for_an_empty_night(running):
    with duckdb.connect(running.store.database) as database:
        database.execute("DROP TABLE ingest_labels; DROP TABLE ingest_devices")
    found = read_status(running.store).as_json(1)
    assert (found["state"], found["ingests"][0]["new_reports"]) == ("ok", None)


def test_status_loads_nothing_slow(running):
    script = (
        "import sys; from cxrflow.cli.main import cxrflow\n"
        "try: cxrflow(['status', '--store', sys.argv[1]])\n"
        "finally: print({'prefect', 'mlflow', 'torch', 'spacy', 'scipy', 'pandas'} & set(sys.modules))"
    )
    ran = subprocess.run([sys.executable, "-c", script, running.store.root], capture_output=True, text=True, check=True)
    assert ran.stdout.splitlines()[-1] == "set()"


def test_a_bad_night_of_real_files(running, hook):
    running.film(100, Manufacturer="SIEMENS", ManufacturerModelName="Ysio")
    rows = [report(seed, NODULE) for seed in range(100, 160)] + [report(seed, "") for seed in range(200, 230)]
    running.table("ris.csv", *rows)
    with watched(running.store, "ingest"):
        running.ingest()
    assert set(hook.kinds) == {"quarantine_jump", "new_device", "label_shift"}
    (message,) = hook.messages
    assert all(
        part in message["text"] for part in ("Siemens Ysio", "empty_report 30", "lesion rose from 0.0% to 100.0%")
    )
    running.ingest()
    assert kinds(running) == ["no_data"]


def test_the_work_of_an_interrupted_ingest_counts_for_the_next(running):
    def stop_at_publishing(name, work):
        if name == "publish":
            raise CxrflowError("Stopped.")
        return work()

    running.table("ris.csv", *map(report, range(100, 130)))
    with pytest.raises(CxrflowError):
        running.ingest(run_step=stop_at_publishing)
    running.ingest()
    assert ([intake.reports for intake in read_status(running.store).intakes], kinds(running)) == ([60, 30], [])


def test_a_run_is_alive_until_its_process_is_killed(running):
    script = (
        "import sys, pathlib; from cxrflow.tasks.schedule.journal import journalled, Store\n"
        "with journalled(Store(pathlib.Path(sys.argv[1])), 'ingest'): print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, running.store.root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert (kinds(running), kinds(running, hours_on=30)) == ([], ["night_stuck"])
        process.kill()
    assert kinds(running) == ["night_killed"]
    succeed(running)
    assert kinds(running) == []


def test_a_site_without_a_schedule_is_missed_after_26_hours(running):
    assert (kinds(running, hours_on=25), kinds(running, hours_on=27)) == ([], ["night_missed"])


@pytest.mark.parametrize(("now", "missed"), [("07T12:00", False), ("08T06:30", False), ("08T07:30", True)])
def test_a_weekday_schedule_is_missed_on_monday_in_its_own_time_zone(now, missed):
    def march(text):
        return dt.datetime.fromisoformat(f"2027-03-{text}Z").timestamp()

    friday = Run("night", "", march("05T06:00"), march("05T06:10"), "completed")
    settings = ScheduleSettings(cron="0 1 * * 1-5", timezone="America/New_York")
    assert [alert.kind for alert in check_nights([friday], settings, None, march(now))] == ["night_missed"] * missed


@pytest.mark.parametrize(
    "option",
    [{"cron": "nightly"}, {"cron": "0 25 * * *"}, {"cron": "0 2 31 2 *"}, {"cron": "0 0 2 * * *"}, {"timezone": "BST"},
     {"timezone": "../x"}, {"timezone": "Europe"}, {"retrain_after": -1}, {"gpu_pool": "a/b"},
     {"gpu_pool": "Prefect-gpu"}],
)  # fmt: skip
def test_a_wrong_option_is_named(option):
    with pytest.raises(CxrflowError, match=f"^--{next(iter(option)).replace('_', '-')}: "):
        with_options(ScheduleSettings(), option)


def test_a_short_ingest_does_not_hide_the_failure_of_the_night_around_it(running, hook):
    with suppress(CxrflowError), watched(running.store, "night"):
        succeed(running, "ingest")
        time.sleep(0.002)  # The journal keeps milliseconds.
        raise CxrflowError("The share is away.")
    assert hook.kinds == kinds(running) == ["night_failed"]


@pytest.mark.parametrize(("hours_later", "standing"), [(7, ["pull_failed"]), (25, [])])
def test_an_ingest_by_hand_clears_only_what_it_has_tried_again(hours_later, standing):
    night = Run("night", "", DAY, DAY, "completed", problems={"pull_failed": "", "audit_failed": ""})
    now = DAY + hours_later * HOUR
    alerts = check_nights([night, Run("ingest", "", now, now, "completed")], ScheduleSettings(), None, now)
    assert [alert.kind for alert in alerts] == standing


@pytest.mark.parametrize(("hours_served", "expected"), [(0, []), (26, ["night_missed"])])
def test_no_night_is_missed_before_the_store_is_first_served(hours_served, expected):
    first_load, settings = Run("ingest", "", DAY, DAY, "completed"), ScheduleSettings(cron="0 2 * * *", timezone="UTC")
    alerts = check_nights([first_load], settings, 5 * DAY, 5 * DAY + hours_served * HOUR)
    assert [alert.kind for alert in alerts] == expected


def test_a_retraining_that_never_ends_is_reported(running):
    with journalled(running.store, "retraining"):
        assert ["retraining_stuck" in kinds(running, hours_on=24 * days) for days in (6, 8)] == [False, True]


def test_a_retraining_without_a_worker_is_reported(running):
    note_waiting(running.store, time.time() - 23 * HOUR)
    assert (kinds(running), kinds(running, hours_on=2)) == ([], ["retraining_waiting"])


def test_the_journal_stays_small(running):
    for _ in range(70):
        with journalled(running.store, "night"):
            pass
    assert len(read_runs(running.store, "night")) == 61


def test_an_alert_is_sent_once_then_weekly_and_again_after_a_recovery(running, hook):
    succeed(running)
    assert hook.requests == 0
    fail(running)
    fail(running)
    assert hook.kinds == ["night_failed"]
    succeed(running)
    fail(running)
    assert hook.kinds == ["night_failed"] * 2
    webhook.notify(running.store, time.time() + 8 * DAY)
    assert hook.kinds[2:] == ["night_failed", "night_missed"]


def test_a_webhook_is_retried_and_its_failure_is_reported(running, hook):
    hook.statuses = [503, 429, 500, 404, 502]
    fail(running)
    assert (hook.requests, kinds(running)) == (3, ["night_failed", "webhook_failed"])
    assert "HTTP 404" in webhook.notify(running.store).alerts[1].message
    webhook.notify(running.store)
    assert (hook.requests, hook.kinds, kinds(running)) == (6, ["night_failed"], ["night_failed"])
    assert not running.holds("hookSecretPart")


@pytest.mark.parametrize(
    "error", [ValueError("Quillfeather"), CxrflowError("No key at /home/Quillfeather/key. Set it.")]
)
def test_no_foreign_text_or_path_is_kept_or_sent(running, hook, error):
    fail(running, error)
    assert hook.kinds == ["night_failed"]
    assert "Quillfeather" not in json.dumps(hook.messages)
    assert not running.holds("Quillfeather")


def test_a_broken_settings_file_does_not_silence_the_webhook(running, hook):
    running.store.settings_file.write_text("[ingest")
    with pytest.raises(CxrflowError), watched(running.store, "night"):
        running.ingest()
    assert hook.kinds == ["store_unusable", "night_failed"]
    text = hook.messages[0]["text"]
    assert "cxrflow.toml" in text and str(running.folder) not in text


def test_teams_hears_of_a_broken_settings_file_in_its_own_form(running, hook):
    running.configure(schedule={"webhook_format": "teams"})
    succeed(running)
    running.store.settings_file.write_text("[ingest")
    webhook.notify(running.store)
    assert "cxrflow.toml" in hook.messages[0]["attachments"][0]["content"]["body"][1]["text"]


def test_a_database_that_opens_and_cannot_be_read_does_not_silence_the_webhook(running, hook):
    with duckdb.connect(running.store.database) as database:
        database.execute("DROP TABLE ingest_devices")
    fail(running)
    assert hook.kinds == ["store_unusable", "night_failed"]


def test_a_store_that_is_gone_is_reported(running, hook, monkeypatch):
    known = webhook.find_webhook(running.store)
    shutil.rmtree(running.store.root)
    ran = cxrflow("status", "--store", running.store.root, "--notify")
    assert (ran.returncode, "is not a store" in ran.stdout, hook.kinds) == (3, True, ["store_unusable"])
    monkeypatch.delenv("CXRFLOW_WEBHOOK_URL")
    with pytest.raises(CxrflowError, match="is not a store"):
        webhook.notify(running.store, last_known=known)
    assert (hook.requests, running.store.root.exists()) == (2, False)


def test_a_wrong_certificate_file_is_a_failure_of_the_webhook(running, hook, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(running.folder / "missing.pem"))
    fail(running)
    assert kinds(running) == ["night_failed", "webhook_failed"]


def test_an_export_that_is_not_mounted_is_a_failed_night(running, hook):
    with pytest.raises(CxrflowError, match="does not exist"), failure_to_start_watched(running.store):
        check_exports([running.export / "gone"])
    assert "share is mounted" in hook.messages[0]["text"]
    with pytest.raises(CxrflowError), failure_to_start_watched(running.store), watched(running.store, "ingest"):
        raise CxrflowError("Inside the flow.")
    assert len(read_runs(running.store, "ingest")) == 2


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_test_card_goes_to_the_address_in_the_private_folder(site, hook, monkeypatch, encoding):
    site.configure(schedule={"webhook_format": "teams"})
    monkeypatch.delenv("CXRFLOW_WEBHOOK_URL")
    private = prepare_store(site.store)
    with pytest.raises(CxrflowError, match="No webhook is set"):
        webhook.send_test(site.store)
    (private / "webhook.txt").write_text(f" {hook.url}\r\n", encoding)
    webhook.send_test(site.store)
    assert "TEST" in hook.messages[0]["attachments"][0]["content"]["body"][0]["text"]


@pytest.mark.parametrize("url", ["127.0.0.1/hookSecretPart", "http://127.0.0.1:port/hookSecretPart"])
def test_a_malformed_address_is_not_repeated(running, monkeypatch, url):
    monkeypatch.setenv("CXRFLOW_WEBHOOK_URL", url)
    with pytest.raises(CxrflowError, match=r"^The webhook's address is not one http:// or https:// URL\.$"):
        webhook.send_test(running.store)
