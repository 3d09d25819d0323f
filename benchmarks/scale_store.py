"""Makes a store the size of the first paper's archive, from a small real one.

    python benchmarks/scale_store.py WORK_FOLDER SEED_EXPORT... [--reports 745000]

The seed's reports are copied under new pseudonyms over ten years, and get film rows and boxes in the paper's
proportions. The shards are links to one file. One old file for every 7.45 reports lies in the store's export.
"""

import argparse
import os
from pathlib import Path

from cxrflow.tasks.ingest.whole import ingest_exports
from cxrflow.tasks.store.layout import Store
from cxrflow.tasks.store.publish import publish
from cxrflow.tasks.store.state import State
from cxrflow.tasks.store.workspace import open_state

REPORTS = 745_000
FILMS_PER_REPORT, OLD_FILES_PER_REPORT, BOXES_PER_REPORT = 430 / 745, 100 / 745, 2.196 / 745
FILMS_PER_SHARD, EXAMS_PER_PATIENT, DAYS = 256, 3, 3650


def make_store(work: Path, seed: list[Path], reports: int) -> None:
    """Writes `large`, its export `old` and its `key` into `work`."""
    work.mkdir()
    os.environ["CXRFLOW_KEY_FILE"] = str(work / "key")
    store = Store(work / "large")
    make_old_files(work / "old", round(reports * OLD_FILES_PER_REPORT))
    ingest_exports(store, [*seed, work / "old"])
    with open_state(store) as state:
        multiply_reports(state, reports)
        add_film_rows(store, state, round(reports * FILMS_PER_REPORT))
        add_boxes(state, round(reports * BOXES_PER_REPORT))
        publish(store, state)
        print(state.records("SELECT (SELECT count(*) FROM reports) AS reports, count(*) AS films FROM films")[0])


def multiply_reports(state: State, reports: int) -> None:
    copies = -(-reports // state.value("SELECT count(*) FROM reports")) - 1
    patient = f"hash(exam_id, copy) % {reports // EXAMS_PER_PATIENT}"
    renamed = {name: f"md5({name} || copy)" for name in ("version_id", "exam_id", "study_key")} | {
        "patient_id": f"md5('patient' || {patient})",
        "number_key": f"md5('number' || {patient})",
        "study_date": f"DATE '2005-01-01' + (hash(copy, exam_id) % {DAYS})::INTEGER",
    }
    for table in ("report_versions", "reports", "findings"):
        changes = ", ".join(f"{renamed[name]} AS {name}" for name in state.column_names(table) if name in renamed)
        state.db.execute(
            f"INSERT INTO {table} SELECT t.* REPLACE ({changes}) FROM range({copies}) r(copy), {table} t "
            "WHERE exam_id IN (SELECT exam_id FROM report_versions) AND exam_id IN (SELECT exam_id FROM reports)"
        )
    # The copies must not look as if their versions had changed.
    state.db.execute(
        "UPDATE reports SET basis = v.basis FROM (SELECT exam_id, bit_xor(md5_number(version_id || scrubbed_with))"
        "::VARCHAR AS basis FROM report_versions GROUP BY 1) v WHERE reports.exam_id = v.exam_id"
    )


def add_film_rows(store: Store, state: State, films: int) -> None:
    ((model, rows),) = state.rows("SELECT shard, films FROM shards ORDER BY films DESC LIMIT 1")
    state.db.execute(
        f"""
        CREATE TEMP TABLE added AS
        SELECT film.* REPLACE (
            md5('film' || v.exam_id) AS image_id, md5('file' || v.exam_id) AS source_id, v.exam_id AS exam_id,
            md5('study' || v.exam_id) AS study_key, v.patient_id AS patient_id, v.number_key AS number_key,
            v.issuer_key AS issuer_key, v.study_date AS study_date, (17 + hash(v.patient_id) % 74)::INTEGER AS age,
            'shards/' || place // {FILMS_PER_SHARD} || '.parquet' AS shard, place % {rows} AS shard_row)
        FROM (FROM films LIMIT 1) film,
             (SELECT *, row_number() OVER () - 1 AS place
              FROM (FROM report_versions ANTI JOIN films USING (exam_id) WHERE patient_id NOT NULL
                    QUALIFY row_number() OVER (PARTITION BY exam_id) = 1 LIMIT {films})) v;
        INSERT INTO films FROM added;
        INSERT INTO shards SELECT shard, count(*) FROM added GROUP BY shard;
        INSERT INTO sources SELECT source_id, 'dicom', image_id, 'kept', NULL, 1, 1 FROM added;
        INSERT INTO film_names
        SELECT image_id, [(hash(image_id, n) >> 1)::BIGINT FOR n IN range(4)],
               [(hash(image_id, -n) >> 1)::BIGINT FOR n IN range(6)] FROM added
        """
    )
    for shard in state.column("SELECT DISTINCT shard FROM added"):
        (store.root / shard).hardlink_to(store.root / model)


def add_boxes(state: State, boxes: int) -> None:
    state.db.execute(
        f"""
        INSERT INTO box_rows
        SELECT md5('box' || image_id), names[1], folders[1], original_width / 4, original_height / 3,
               original_width / 20, original_width / 20, source_id, 1, 1
        FROM added JOIN reports USING (exam_id) JOIN film_names USING (image_id) WHERE class = 'lesion' LIMIT {boxes}
        """
    )


def make_old_files(folder: Path, count: int) -> None:
    for number in range(count):
        path = folder / str(number // 100) / f"{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("seed", type=Path, nargs="+")
    parser.add_argument("--reports", type=int, default=REPORTS)
    options = parser.parse_args()
    make_store(options.work, options.seed, options.reports)
