from types import SimpleNamespace

from cxrflow.tasks.pacs.archive import Pace


def test_requests_keep_to_the_rate_and_a_slow_one_earns_no_burst(monkeypatch):
    spent, starts = [], []
    monkeypatch.setattr(
        "cxrflow.tasks.pacs.archive.time", SimpleNamespace(monotonic=lambda: sum(spent), sleep=spent.append)
    )
    pace = Pace(rate=4)
    for seconds in (0, 0.125, 2, 0, 0):
        pace(lambda seconds=seconds: (starts.append(sum(spent)), spent.append(seconds)))
    assert starts == [0, 0.25, 0.5, 2.5, 2.75]
