-- The tables of labels.duckdb. It is built anew from the state by publish.sql.

CREATE TABLE exams (
    exam_id VARCHAR NOT NULL, patient_id VARCHAR, study_date DATE, age INTEGER, sex VARCHAR, split VARCHAR,
    has_film BOOLEAN NOT NULL
);

CREATE TABLE images (
    image_id VARCHAR NOT NULL, exam_id VARCHAR NOT NULL, shard VARCHAR NOT NULL, shard_row INTEGER NOT NULL,
    view VARCHAR, modality VARCHAR, manufacturer VARCHAR, device VARCHAR, device_id VARCHAR,
    original_width INTEGER NOT NULL, original_height INTEGER NOT NULL, spacing_x_mm DOUBLE, spacing_y_mm DOUBLE,
    -- shard x = original x * scale_x + offset_x, in pixel-edge coordinates; likewise y.
    scale_x DOUBLE NOT NULL, scale_y DOUBLE NOT NULL, offset_x DOUBLE NOT NULL, offset_y DOUBLE NOT NULL,
    voi VARCHAR, rendering VARCHAR NOT NULL
);

CREATE TABLE masks (
    image_id VARCHAR NOT NULL, x INTEGER NOT NULL, y INTEGER NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL
);

CREATE TABLE boxes (
    image_id VARCHAR NOT NULL, x DOUBLE NOT NULL, y DOUBLE NOT NULL, width DOUBLE NOT NULL, height DOUBLE NOT NULL,
    size_mm DOUBLE
);

CREATE TABLE reports (exam_id VARCHAR NOT NULL, text VARCHAR NOT NULL, status VARCHAR NOT NULL);

CREATE TABLE exam_labels (
    exam_id VARCHAR NOT NULL, class VARCHAR NOT NULL, groups VARCHAR[] NOT NULL, rules_version VARCHAR NOT NULL
);

CREATE TABLE findings (
    exam_id VARCHAR NOT NULL, concept VARCHAR NOT NULL, core VARCHAR, type VARCHAR, status VARCHAR NOT NULL,
    anatomy VARCHAR, subanatomy VARCHAR, location VARCHAR, laterality VARCHAR, severity VARCHAR, size VARCHAR,
    hedge VARCHAR, character VARCHAR, procedure VARCHAR, shape VARCHAR, correlation VARCHAR, measure VARCHAR,
    cause VARCHAR, symptom VARCHAR, change VARCHAR, size_mm DOUBLE,
    section VARCHAR, start INTEGER NOT NULL, "end" INTEGER NOT NULL, pattern VARCHAR
);

-- The label of a core finding equals its core.
CREATE TABLE label_catalogue (label_id INTEGER NOT NULL, label VARCHAR NOT NULL, core VARCHAR NOT NULL);

CREATE TABLE fine_labels (exam_id VARCHAR NOT NULL, label_id INTEGER NOT NULL, uncertain BOOLEAN NOT NULL);

CREATE TABLE excluded (
    kind VARCHAR NOT NULL, outcome VARCHAR NOT NULL, reason VARCHAR NOT NULL, detail VARCHAR,
    source_id VARCHAR, source_row INTEGER, exam_id VARCHAR
);

-- No table ties an exam to its ingest, whose date would give away a fresh exam's real one.
CREATE TABLE ingest_exclusions (ingest_id INTEGER NOT NULL, reason VARCHAR NOT NULL, items BIGINT NOT NULL);

CREATE TABLE ingest_labels (ingest_id INTEGER NOT NULL, label VARCHAR NOT NULL, exams BIGINT NOT NULL);

CREATE TABLE ingest_devices (
    ingest_id INTEGER NOT NULL, device_id VARCHAR, manufacturer VARCHAR, device VARCHAR, films BIGINT NOT NULL,
    masked_films BIGINT NOT NULL
);

CREATE TABLE ingests (
    ingest_id INTEGER NOT NULL, started_at TIMESTAMP NOT NULL, finished_at TIMESTAMP, status VARCHAR NOT NULL,
    files BIGINT, files_kept BIGINT, files_unchanged BIGINT, files_duplicate BIGINT, files_out_of_cohort BIGINT,
    files_quarantined BIGINT,
    rows BIGINT, rows_kept BIGINT, rows_unchanged BIGINT, rows_duplicate BIGINT, rows_out_of_cohort BIGINT,
    rows_quarantined BIGINT
);

-- Where a report's own pseudonym is not its exam's, because it met its films by study UID or by name.
CREATE TABLE exam_aliases (alias_id VARCHAR NOT NULL, exam_id VARCHAR NOT NULL);

-- The rest hold counts and flags that would take seconds to work out in a view.

CREATE TABLE file_fates (fate VARCHAR NOT NULL, files BIGINT NOT NULL);

CREATE TABLE core_denials (core VARCHAR NOT NULL, exams BIGINT NOT NULL);

CREATE TABLE core_pairs (label_id INTEGER NOT NULL, other_id INTEGER NOT NULL, exams BIGINT NOT NULL);

CREATE TABLE label_bits (
    exam_id VARCHAR NOT NULL, stated INTEGER NOT NULL, suspected INTEGER NOT NULL, mentioned INTEGER NOT NULL,
    is_clear BOOLEAN NOT NULL, is_classified BOOLEAN NOT NULL
);
