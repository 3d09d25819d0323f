import shutil

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cxrflow.models.loader import ShardDataset
from cxrflow.models.manifest import Films
from cxrflow.tasks.errors import CxrflowError
from cxrflow.tasks.store import compaction
from cxrflow.tasks.store.workspace import open_state
from cxrflow.tasks.training.snapshots import load_manifest, take_snapshot
from support.site import CLEAR, NODULE, report

FILMS = 6


@pytest.fixture
def fragmented(site):
    """A shard for each film, and settings that want them merged."""
    site.configure(ingest={"films_per_shard": 1}, privacy={"mask_burned_in_text": False})
    for seed in range(FILMS):
        site.film(seed)
    site.table("ris.csv", *(report(seed, (CLEAR, NODULE)[seed % 2]) for seed in range(FILMS)))
    site.ingest()
    assert shard_count(site) == FILMS
    site.configure(ingest={"films_per_shard": 4}, privacy={"mask_burned_in_text": False})
    return site


def shard_count(site):
    return len(list(site.store.shards.iterdir()))


def read_all(site, snapshot):
    manifest = load_manifest(site.store, snapshot)
    splits = sorted(set(manifest["split"].to_pylist()))
    datasets = [ShardDataset(site.store.root, Films.select(manifest, "lesion-vs-all", split)) for split in splits]
    return lambda: np.concatenate([dataset.batch(range(len(dataset)))["pixels"] for dataset in datasets])


def test_an_ingest_merges_small_shards_and_changes_nothing_else(fragmented):
    before = fragmented.content()
    fragmented.ingest()
    assert fragmented.column("SELECT count(*) FROM images GROUP BY shard ORDER BY 1") == [2, 4]
    assert shard_count(fragmented) == 2
    assert fragmented.content() == before


def test_a_training_run_reads_the_same_films_before_during_and_after(fragmented):
    snapshot = take_snapshot(fragmented.store, "positive")
    running = read_all(fragmented, snapshot)
    before = running()
    fragmented.ingest()
    assert shard_count(fragmented) == 2
    assert len(before) == FILMS
    assert np.array_equal(running(), before)
    assert take_snapshot(fragmented.store, "positive") == snapshot
    assert np.array_equal(read_all(fragmented, snapshot)(), before)


def test_a_run_that_stops_before_publishing_leaves_the_published_shards(fragmented):
    before = fragmented.content()
    with open_state(fragmented.store) as state:
        assert compaction.compact_shards(fragmented.store, state, 4) == FILMS
    assert all((fragmented.store.root / shard).exists() for shard in fragmented.column("SELECT shard FROM images"))
    fragmented.ingest()
    assert fragmented.content() == before


@pytest.mark.parametrize("damage", [lambda content: content[:1000], lambda content: bytes(4096) + content[4096:]])
def test_a_damaged_shard_is_named_and_holds_nothing_back(fragmented, capsys, damage):
    shard = next(fragmented.store.shards.iterdir())
    shard.write_bytes(damage(shard.read_bytes()))
    fragmented.table("late.csv", report(99))
    assert fragmented.ingest().new_reports == 1
    assert f"{shard.name} is damaged" in capsys.readouterr().err
    assert fragmented.value("SELECT count(*) FROM images") == FILMS


def test_shards_that_are_away_for_a_night_are_not_deleted_when_they_return(fragmented, tmp_path):
    before, shards, no_export = fragmented.content(), fragmented.store.shards, tmp_path / "empty"
    no_export.mkdir()
    shards.rename(tmp_path / "unmounted")
    shards.mkdir()
    with pytest.raises(CxrflowError, match="mounted"):
        fragmented.ingest(no_export)
    (tmp_path / "unmounted").replace(shards)
    fragmented.ingest(no_export)
    assert fragmented.content() == before

    shutil.rmtree(shards)
    (fragmented.store.root / "shards-are-lost").touch()
    assert fragmented.ingest().new_films == FILMS
    assert not (fragmented.store.root / "shards-are-lost").exists()


@given(st.lists(st.integers(1, 127), max_size=60))
def test_groups_fit_a_shard_and_leave_few_small_ones(sizes):
    small = dict(enumerate(sorted(sizes)))
    groups = list(compaction._groups(list(small.items()), 256))
    merged = [shard for group in groups for shard in group]
    assert len(set(merged)) == len(merged)
    assert all(len(group) > 1 and sum(map(small.get, group)) <= 256 for group in groups)
    assert len(small) - len(merged) < 16
