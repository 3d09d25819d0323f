"""The report's models and heat maps. They are here because this folder has a trained store."""

import re
import shutil

from cxrflow.tasks.analysis.report.page import write_report
from support.browser import opened


def test_the_report_shows_the_champion_and_its_heat_maps(hospital, tmp_path):
    metrics = hospital.first.metrics
    with opened(write_report(hospital.store, tmp_path / "report.html", title="Archive").report) as page:
        assert page.inner_text("#models tbody th b") == "CONAF"
        assert page.inner_text("#models [data-label=AUC]").split()[0] == f"{metrics['test_auc']:.2f}"
        assert page.inner_text("#models [data-label='Test films']") == str(metrics["test_films"])
        assert page.locator(".roc path[stroke]").count() == 1
        assert page.eval_on_selector_all("img", "all => all.map(one => one.naturalWidth)") == [448] * 8
        assert re.search(r"Above a score of [01]\.\d\d it flags", page.inner_text("#films .lead"))
        assert len(re.findall(r"lagged, score [01]\.\d\d", page.inner_text("#films"))) == 4


def test_lost_models_leave_the_rest_of_the_report(hospital, tmp_path, capsys):
    shutil.rmtree(hospital.store.mlflow_artifacts)
    page = write_report(hospital.store, tmp_path / "report.html", title="Archive").report.read_text("utf-8")
    assert "leaves the models out" in capsys.readouterr().err
    assert "could not be read" in page
    assert page.count("<img") == 4
