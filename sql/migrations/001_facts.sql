-- The system of record. It holds facts as they arrived, already pseudonymised. Which report belongs to which film
-- is derived in links.sql, so the order of arrival does not matter.

CREATE TABLE ingests (
    ingest_id INTEGER NOT NULL, started_at TIMESTAMP NOT NULL, finished_at TIMESTAMP, status VARCHAR NOT NULL,
    counts MAP(VARCHAR, BIGINT)
);

-- Files seen. `stamp` is a keyed hash of the file's size and time and of the settings that it was read under.
CREATE TABLE sources (
    source_id VARCHAR NOT NULL, kind VARCHAR NOT NULL, stamp VARCHAR NOT NULL, outcome VARCHAR NOT NULL,
    reason VARCHAR, attempts INTEGER NOT NULL, ingest_id INTEGER NOT NULL
);

CREATE TABLE films (
    image_id VARCHAR NOT NULL, source_id VARCHAR NOT NULL, pixel_key VARCHAR NOT NULL,
    exam_id VARCHAR NOT NULL, has_accession BOOLEAN NOT NULL, study_key VARCHAR,
    patient_id VARCHAR, number_key VARCHAR, issuer_key VARCHAR, study_date DATE, age INTEGER, sex VARCHAR,
    shard VARCHAR NOT NULL, shard_row INTEGER NOT NULL,
    view VARCHAR, modality VARCHAR, manufacturer VARCHAR, device VARCHAR, device_id VARCHAR,
    original_width INTEGER NOT NULL, original_height INTEGER NOT NULL, spacing_x_mm DOUBLE, spacing_y_mm DOUBLE,
    scale_x DOUBLE NOT NULL, scale_y DOUBLE NOT NULL, offset_x DOUBLE NOT NULL, offset_y DOUBLE NOT NULL,
    voi VARCHAR, masks INTEGER[][] NOT NULL, rendering VARCHAR NOT NULL, ingest_id INTEGER NOT NULL
);

-- Every file in shards/ that the state has accepted, with the films that it was written with.
CREATE TABLE shards (shard VARCHAR NOT NULL, films INTEGER NOT NULL);

-- What a table may call a film (its UID, the ends of its path), and the folders that held it, nearest first.
CREATE TABLE film_names (image_id VARCHAR NOT NULL, names BIGINT[] NOT NULL, folders BIGINT[] NOT NULL);

-- Table rows that name a picture, kept until and after the picture arrives.
CREATE TABLE listings (
    listing_id VARCHAR NOT NULL, name_key BIGINT NOT NULL, folder_key BIGINT NOT NULL, view VARCHAR,
    exam_id VARCHAR NOT NULL, has_accession BOOLEAN NOT NULL, study_key VARCHAR,
    patient_id VARCHAR, number_key VARCHAR, issuer_key VARCHAR, study_date DATE, age INTEGER, sex VARCHAR,
    source_id VARCHAR NOT NULL, ingest_id INTEGER NOT NULL
);

-- `issued` is offset by a secret number for each exam. `scrubbed_with` is a hash of the traces known at the time.
CREATE TABLE report_versions (
    version_id VARCHAR NOT NULL, text VARCHAR NOT NULL, scrubbed_with VARCHAR NOT NULL, status VARCHAR NOT NULL,
    issued BIGINT, arrival BIGINT NOT NULL, name_key BIGINT, folder_key BIGINT,
    exam_id VARCHAR NOT NULL, has_accession BOOLEAN NOT NULL, study_key VARCHAR,
    patient_id VARCHAR, number_key VARCHAR, issuer_key VARCHAR, study_date DATE, age INTEGER, sex VARCHAR,
    source_id VARCHAR NOT NULL, source_row INTEGER, ingest_id INTEGER NOT NULL
);

-- In the original film's pixels.
CREATE TABLE box_rows (
    box_id VARCHAR NOT NULL, name_key BIGINT NOT NULL, folder_key BIGINT NOT NULL,
    x DOUBLE NOT NULL, y DOUBLE NOT NULL, width DOUBLE NOT NULL, height DOUBLE NOT NULL,
    source_id VARCHAR NOT NULL, source_row INTEGER, ingest_id INTEGER NOT NULL
);

CREATE TABLE merges (
    merge_id VARCHAR NOT NULL,
    retired_id VARCHAR NOT NULL, retired_number VARCHAR NOT NULL, retired_issuer VARCHAR,
    kept_id VARCHAR NOT NULL, kept_number VARCHAR NOT NULL, kept_issuer VARCHAR
);

-- Files and rows that were refused on arrival. `about` is the film or report, where that is known.
CREATE TABLE left_out (
    item_id VARCHAR NOT NULL, about VARCHAR, kind VARCHAR NOT NULL, reason VARCHAR NOT NULL, detail VARCHAR,
    exam_id VARCHAR, study_key VARCHAR, patient_id VARCHAR, number_key VARCHAR, age INTEGER,
    source_id VARCHAR NOT NULL, source_row INTEGER, ingest_id INTEGER NOT NULL
);

-- Derived at the end of each ingest: the patient that a merged ID now belongs to.
CREATE TABLE merged_patients (
    patient_id VARCHAR NOT NULL, kept_id VARCHAR NOT NULL, extra_shift_days INTEGER NOT NULL
);

-- Each exam's current report and its labels. `basis` is a hash of the versions that it was made from. The text of
-- a withdrawn report is NULL.
CREATE TABLE reports (
    exam_id VARCHAR NOT NULL, basis VARCHAR NOT NULL, text VARCHAR, status VARCHAR NOT NULL,
    class VARCHAR, groups VARCHAR[], labels VARCHAR[], uncertain_labels VARCHAR[], rules_version VARCHAR
);

CREATE TABLE findings (
    exam_id VARCHAR NOT NULL, concept VARCHAR NOT NULL, core VARCHAR, type VARCHAR, status VARCHAR NOT NULL,
    anatomy VARCHAR, subanatomy VARCHAR, location VARCHAR, laterality VARCHAR, severity VARCHAR, size VARCHAR,
    hedge VARCHAR, character VARCHAR, procedure VARCHAR, shape VARCHAR, correlation VARCHAR, measure VARCHAR,
    cause VARCHAR, symptom VARCHAR, change VARCHAR, size_mm DOUBLE,
    section VARCHAR, start INTEGER NOT NULL, "end" INTEGER NOT NULL, pattern VARCHAR
);

CREATE TABLE label_catalogue (label_id INTEGER NOT NULL, label VARCHAR NOT NULL, core VARCHAR NOT NULL);

-- Small facts that must outlive a killed run, such as a purge that is still owed.
CREATE TABLE notes (name VARCHAR NOT NULL, value VARCHAR NOT NULL);
