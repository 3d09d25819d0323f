import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["OMP_NUM_THREADS"] = "1"  # Test files run side by side, one on each core.
settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def private_home(tmp_path_factory):
    """Keeps every test away from the user's key, store and servers."""
    home = tmp_path_factory.mktemp("home")
    (home / "key").write_text("a fixed key, as it decides splits and date shifts")
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith(("PREFECT_API", "MLFLOW_TRACKING", "CXRFLOW_"))]:
            patch.delenv(name)
        patch.setenv("CXRFLOW_KEY_FILE", str(home / "key"))
        patch.setenv("PREFECT_HOME", str(home / "prefect"))
        yield home


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refuse_skip((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refuse_skip((yield))


def _refuse_skip(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("FAIL_ON_SKIP"):
        report.outcome, report.longrepr = "failed", f"Skipped where everything is installed: {report.longrepr}"
    return report


@pytest.fixture
def site(tmp_path):
    from support.site import Site

    return Site(tmp_path)


@pytest.fixture
def demo(tmp_path_factory, worker_id, monkeypatch):
    from support.demo import shared_demo

    own = tmp_path_factory.getbasetemp()
    made = shared_demo((own if worker_id == "master" else own.parent) / "demo")
    monkeypatch.setenv("CXRFLOW_KEY_FILE", str(made.key))
    return made
