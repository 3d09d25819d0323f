-- Models' scores, and reviewers' corrections.

-- Each version that has scored a film. Its MLflow run names it, as two registries may give out the same number.
CREATE TABLE scoring_models (
    run_id VARCHAR NOT NULL, model VARCHAR NOT NULL, version INTEGER NOT NULL, task VARCHAR NOT NULL,
    calibrated BOOLEAN NOT NULL, labels VARCHAR[] NOT NULL, phrases VARCHAR[] NOT NULL, thresholds FLOAT[] NOT NULL
);

-- A film's latest score under each registered name. It counts only while the film has the pixels that were scored.
-- `boxes` are x, y, width, height and score in shard pixels; `label_places` index the model's `labels` from 1.
CREATE TABLE predictions (
    image_id VARCHAR NOT NULL, pixel_key VARCHAR NOT NULL, model VARCHAR NOT NULL, run_id VARCHAR NOT NULL,
    trained_on BOOLEAN NOT NULL, score FLOAT, lesion BOOLEAN, boxes FLOAT[][], label_places SMALLINT[],
    label_scores FLOAT[]
);

CREATE TABLE review_imports (import_id INTEGER NOT NULL, imported_at TIMESTAMP NOT NULL);

-- What a reviewer said of an exam whose report had these versions. Labels go by name, so that they outlive a
-- catalogue, and an absent one denies every finer one. `groups` is NULL where the labeler's stand.
CREATE TABLE reviews (
    import_id INTEGER NOT NULL, exam_id VARCHAR NOT NULL, sample VARCHAR NOT NULL, version_ids VARCHAR[] NOT NULL,
    class VARCHAR NOT NULL, groups VARCHAR[], all_labels BOOLEAN NOT NULL,
    present VARCHAR[] NOT NULL, uncertain VARCHAR[] NOT NULL, absent VARCHAR[] NOT NULL
);

-- All of a film's boxes, as x, y, width and height in the original film's pixels, so that they outlive a rendering.
CREATE TABLE box_reviews (
    import_id INTEGER NOT NULL, exam_id VARCHAR NOT NULL, image_id VARCHAR NOT NULL, boxes DOUBLE[][] NOT NULL
);
