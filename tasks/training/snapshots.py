"""Snapshots: the labelled films of a store at one moment, by film, so that they outlive shards and rules."""

import hashlib
import re
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ...models import manifest
from ..atomic import replacing
from ..errors import CxrflowError
from ..progress import say
from ..store.layout import Store
from ..store.lock import writing

_ERASED = b"erased_films"
_ERASED_EDITION = "erased-edition"
_NAME = re.compile("[0-9a-f]{16}")
_SCHEMA = pa.schema(
    [
        *manifest.SCHEMA,
        *((name, pa.string()) for name in ("exam_id", "patient_id", "view", "device", "sex", "rendering")),
        ("age", pa.int16()),
        ("lesion_mm", pa.float32()),
    ]
)
_LABELLED_FILMS = """
WITH catalogue AS (SELECT label_id, row_number() OVER (ORDER BY label_id) - 1 AS place FROM label_catalogue),
exam_fine_labels AS (
    SELECT exam_id,
           list_sort(list(place) FILTER (NOT uncertain OR $uncertain = 'positive')) AS labels,
           list_sort(list(place) FILTER (uncertain AND $uncertain = 'ignore')) AS ignored_labels
    FROM fine_labels JOIN catalogue USING (label_id) GROUP BY exam_id
),
film_boxes AS (
    SELECT image_id, list_sort(list([x, y, width, height])) AS boxes, max(size_mm) AS lesion_mm
    FROM boxes GROUP BY image_id
)
SELECT image_id, split, class, coalesce(boxes, []) AS boxes, coalesce(labels, []) AS labels,
       coalesce(ignored_labels, []) AS ignored_labels, exam_id, patient_id, view,
       nullif(concat_ws(' ', manufacturer, device), '') AS device, sex, rendering, age, lesion_mm
FROM images JOIN exams USING (exam_id) JOIN exam_labels USING (exam_id)
LEFT JOIN exam_fine_labels USING (exam_id) LEFT JOIN film_boxes USING (image_id)
WHERE class <> 'unclassified' AND split NOT NULL
ORDER BY image_id
"""


def snapshot_path(store: Store, name: str) -> Path:
    return store.snapshots / f"{name}.parquet"


def take_snapshot(store: Store, uncertain: str) -> str:
    """Return its name, which is a digest of its content: an unchanged store gives the same one."""
    while True:
        edition = _edition(store)
        name, is_new = _write_snapshot(store, uncertain)
        # Asked only now: an erasure that begins later finds the file.
        if _edition(store) == edition != _erased_edition(store):
            return name
        if is_new:
            snapshot_path(store, name).unlink(missing_ok=True)
        _await_erasure(store)


def begin_erasure(store: Store) -> None:
    """Call before erasing from snapshots. Until it is published again, the database would give new ones the patient."""
    if edition := _edition(store):
        with replacing(store.snapshots / _ERASED_EDITION) as partial:
            partial.write_text(edition, "utf-8")


def _edition(store: Store) -> str:
    """Changes with each publication."""
    status = store.database.stat() if store.database.exists() else None
    return f"{status.st_ino} {status.st_mtime_ns}" if status else ""


def _erased_edition(store: Store) -> str | None:
    path = store.snapshots / _ERASED_EDITION
    return path.read_text("utf-8") if path.exists() else None


def _await_erasure(store: Store) -> None:
    if _edition(store) == _erased_edition(store):
        with writing(store):
            if _edition(store) == _erased_edition(store):
                raise CxrflowError(
                    "An erasure was interrupted, and labels.duckdb still has its patients. "
                    "Run `cxrflow forget` or `cxrflow ingest` again first."
                )


def _write_snapshot(store: Store, uncertain: str) -> tuple[str, bool]:
    """Its name, and whether it is new."""
    with store.read() as database:
        catalogue = database.execute("SELECT label, core FROM label_catalogue ORDER BY label_id").fetchall()
        films = database.sql(_LABELLED_FILMS, params={"uncertain": uncertain}).to_arrow_table()
    content = pa.BufferOutputStream()
    pq.write_table(
        manifest.with_catalogue(films.cast(_SCHEMA).combine_chunks(), catalogue), content, compression="zstd"
    )
    data = content.getvalue()
    name = hashlib.sha256(data).hexdigest()[:16]
    if is_new := not snapshot_path(store, name).exists():
        with replacing(snapshot_path(store, name)) as partial:
            partial.write_bytes(data)
    return name, is_new


def snapshot_names(store: Store) -> list[str]:
    return sorted(path.stem for path in store.snapshots.glob("*.parquet"))


def erased_films(store: Store, name: str) -> int:
    return int(pq.read_schema(snapshot_path(store, name)).metadata.get(_ERASED, 0))


def erase_from_snapshot(store: Store, name: str, image_ids: set[str], patient_ids: set[str]) -> bool:
    """Return whether it held any of them. It keeps its name, and counts the films that it has lost."""
    path = snapshot_path(store, name)
    held = pq.read_table(path, columns=["image_id", "patient_id"]).to_pydict()
    kept = [
        image not in image_ids and patient not in patient_ids for image, patient in zip(*held.values(), strict=True)
    ]
    if all(kept):
        return False
    films = pq.read_table(path).filter(pa.array(kept))
    count = erased_films(store, name) + kept.count(False)
    with replacing(path) as partial:
        pq.write_table(
            films.replace_schema_metadata(films.schema.metadata | {_ERASED: str(count)}), partial, compression="zstd"
        )
    return True


def load_manifest(store: Store, name: str) -> pa.Table:
    """The snapshot's films with the shards that hold them today. Says what has changed since it was taken."""
    if not _NAME.fullmatch(name) or not snapshot_path(store, name).exists():
        raise CxrflowError(
            "The store has no snapshot of that name. A run's `snapshot` parameter gives it; snapshots/ has them all."
        )
    snapshot = pq.read_table(snapshot_path(store, name))
    with store.read() as database:
        database.register(
            "snapshot",
            snapshot.select(["image_id", "rendering"]).append_column(
                "place", pa.array(range(len(snapshot)), pa.int64())
            ),
        )
        found = database.sql(
            "SELECT place, shard, shard_row, images.rendering <> snapshot.rendering AS changed "
            "FROM snapshot JOIN images USING (image_id) ORDER BY place"
        ).to_arrow_table()
    changes = {
        "were erased by `forget` or an opt-out": erased_films(store, name),
        "are no longer in the store": len(snapshot) - len(found),
        "have been rendered again": int(found["changed"].to_numpy().sum()),
    }
    if any(changes.values()):
        listed = "; ".join(f"{count:,} films {what}" for what, count in changes.items() if count)
        say(f"Snapshot {name} cannot be repeated exactly: {listed}. {len(found):,} films remain.")
    return (
        snapshot.take(found["place"])
        .append_column("shard", found["shard"])
        .append_column("shard_row", found["shard_row"])
    )
