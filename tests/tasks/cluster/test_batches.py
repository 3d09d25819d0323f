import os
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxrflow.flows.cluster import workers_for
from cxrflow.tasks.cluster.current import working_on
from cxrflow.tasks.cluster.reading import _check_share, _glimpses
from cxrflow.tasks.cluster.settings import ClusterSettings
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.ingest.pool import batched, in_order
from cxrflow.tasks.ingest.sources import source_at
from cxrflow.tasks.pacs.inbox import Inbox
from cxrflow.tasks.settings import load_settings
from cxrflow.tasks.store.workspace import prepare_store


@given(st.integers(0, 60), st.integers(1, 9), st.integers(1, 9))
def test_batches_keep_their_order_and_few_are_under_way(count, size, at_a_time):
    started, taken = [], []
    for batch in in_order((started.append(batch) or batch for batch in batched(range(count), size)), at_a_time):
        assert len(started) - len(taken) <= at_a_time
        assert 0 < len(batch) <= size
        taken.append(batch)
    assert [item for batch in taken for item in batch] == list(range(count))


def test_a_node_with_another_file_at_the_path_is_at_fault(site):
    ours, theirs = source_at(str(site.film(1))), source_at(str(site.film(2)))
    with pytest.raises(CxrflowError, match="other files at the same paths"):
        _check_share("node", [ours], _glimpses([theirs]))


def test_a_file_that_has_changed_or_gone_is_not_the_nodes_fault(site):
    sources = [source_at(str(site.film(seed))) for seed in (1, 2)]
    seen = _glimpses(sources)
    os.replace(site.film(3), sources[0].path)  # noqa: PTH105
    os.remove(sources[1].path)  # noqa: PTH107
    assert _glimpses(sources) != seen
    _check_share("node", sources, seen)


@pytest.mark.parametrize("address", ["auto", "local", "ray://head:10001", "head", "head:0", "head:70000"])
def test_an_address_needs_a_host_and_a_port(site, address):
    site.configure(cluster={"address": address})
    with pytest.raises(CxrflowError, match="host and port of the Ray head"):
        load_settings(site.store)


def test_without_the_extra_the_message_names_it(site, monkeypatch):
    monkeypatch.setitem(sys.modules, "prefect_ray", None)
    site.configure(cluster={"address": "127.0.0.1:6379"})
    with pytest.raises(CxrflowError, match=r"needs cxrflow\[ray\]"), workers_for(site.store):
        pass


@pytest.mark.parametrize(("is_shared", "sent"), [(False, 1), (True, 2)])
def test_the_inbox_goes_to_the_cluster_only_if_it_is_shared(site, is_shared, sent):
    class OneNode:
        settings, jobs = ClusterSettings(), 0

        def map(self, _name, work, batches):
            for batch in batches:
                self.jobs += len(batch)
                yield batch, "node", work(batch)

    site.configure(cluster={"inbox_is_shared": is_shared}, pacs={"audit_films": 0})
    inbox = Inbox(prepare_store(site.store))
    inbox.create()
    site.film(1)
    site.film(2).rename(inbox.new / "2.dcm")
    with working_on(cluster := OneNode()):
        site.ingest()
    assert (cluster.jobs, len(site.pixels())) == (sent, 2)
