-- Publishes the models' scores. Comes after publish_corrections.sql.

BEGIN;

CREATE TABLE published.scoring_models AS
SELECT
    model, version, task, calibrated, CASE WHEN task LIKE 'lesion-%' THEN thresholds[1] END AS threshold, run_id,
    labels, phrases
FROM scoring_models SEMI JOIN predictions USING (run_id) ORDER BY model, version;

CREATE TABLE published.predictions AS
SELECT
    image_id, predictions.model, version, score, lesion, trained_on, boxes, label_places, label_scores, run_id
FROM predictions SEMI JOIN published_films USING (image_id, pixel_key) JOIN scoring_models USING (run_id);

CREATE VIEW published.predicted_boxes AS
SELECT image_id, model, box[1] AS x, box[2] AS y, box[3] AS width, box[4] AS height, box[5] AS strength
FROM (SELECT image_id, model, unnest(boxes) AS box FROM predictions);

CREATE VIEW published.predicted_labels AS
SELECT image_id, model, label, phrase, score
FROM (SELECT image_id, model, run_id, unnest(label_places) AS place, unnest(label_scores) AS score FROM predictions)
JOIN (
    SELECT run_id, generate_subscripts(labels, 1) AS place, unnest(labels) AS label, unnest(phrases) AS phrase
    FROM scoring_models
) USING (run_id, place);

CREATE VIEW published.second_read AS
WITH reader AS (
    SELECT model FROM scoring_models WHERE threshold IS NOT NULL
    ORDER BY task <> 'lesion-vs-all', model NOT LIKE 'conaf-%', model LIMIT 1
),
known AS (SELECT DISTINCT patient_id FROM exams JOIN exam_labels USING (exam_id) WHERE class = 'lesion')
SELECT
    -- Nights keep earlier versions' scores, and an uncalibrated version's are far too high.
    row_number() OVER (ORDER BY NOT calibrated, score DESC, image_id) AS rank,
    image_id, exam_id, exams.patient_id, study_date, score,
    class, checked, trained_on, split, known.patient_id IS NOT NULL AS lesion_in_other_exam, model, version,
    text AS report, 'Research software, not a medical device. Not for clinical decisions.' AS notice
FROM predictions JOIN reader USING (model) JOIN (SELECT run_id, calibrated FROM scoring_models) USING (run_id)
JOIN images USING (image_id) JOIN exams USING (exam_id)
JOIN exam_labels USING (exam_id) JOIN reports USING (exam_id) LEFT JOIN known ON known.patient_id = exams.patient_id
WHERE lesion AND class <> 'lesion'
ORDER BY rank;

COMMENT ON TABLE published.scoring_models IS 'One row for each version of a model whose scores the store holds.';
COMMENT ON COLUMN published.scoring_models.model IS 'The registered name, such as conaf-lesion-vs-all.';
COMMENT ON COLUMN published.scoring_models.version IS 'The version in MLflow''s registry.';
COMMENT ON COLUMN published.scoring_models.task IS 'lesion-vs-all, lesion-vs-normal, fine-labels or core-labels.';
COMMENT ON COLUMN published.scoring_models.calibrated IS
    'False if the validation films were too few to calibrate it: its scores then rank films, but are not '
    'probabilities.';
COMMENT ON COLUMN published.scoring_models.threshold IS
    'The score above which it calls a lesion. NULL for the fine-grained net, which has one for each label.';
COMMENT ON COLUMN published.scoring_models.run_id IS 'The MLflow run that trained it.';
COMMENT ON COLUMN published.scoring_models.labels IS 'The labels that it knows.';
COMMENT ON COLUMN published.scoring_models.phrases IS 'Those labels in words.';

COMMENT ON TABLE published.predictions IS
    'One row for each film and model, from the version that scored it last. Research software, not a medical device.';
COMMENT ON COLUMN published.predictions.image_id IS 'The film.';
COMMENT ON COLUMN published.predictions.model IS 'The registered name, such as conaf-lesion-vs-all.';
COMMENT ON COLUMN published.predictions.version IS 'The version that gave this score.';
COMMENT ON COLUMN published.predictions.score IS
    'The calibrated probability, from 0 to 1, that a report of this film names a lesion. NULL for the fine-grained '
    'net.';
COMMENT ON COLUMN published.predictions.lesion IS
    'Whether the score is above the model''s threshold. NULL for the fine-grained net.';
COMMENT ON COLUMN published.predictions.trained_on IS
    'Whether the film was among this version''s training or validation films. If so, the score is no independent '
    'opinion.';
COMMENT ON COLUMN published.predictions.boxes IS
    'The rows of predicted_boxes as lists. Empty if no lesion is called, and NULL if the model draws no boxes.';
COMMENT ON COLUMN published.predictions.label_places IS
    'The called labels, as places in scoring_models.labels from 1. The view predicted_labels spells them out.';
COMMENT ON COLUMN published.predictions.label_scores IS 'The probability of each label in label_places.';
COMMENT ON COLUMN published.predictions.run_id IS 'Joins scoring_models.';

COMMENT ON VIEW published.predicted_boxes IS
    'One row for each box that a model drew on a film that it calls a lesion. Research software, not a medical '
    'device.';
COMMENT ON COLUMN published.predicted_boxes.image_id IS 'The film.';
COMMENT ON COLUMN published.predicted_boxes.model IS 'The registered name.';
COMMENT ON COLUMN published.predicted_boxes.x IS 'The left edge, in shard pixels.';
COMMENT ON COLUMN published.predicted_boxes.y IS 'The top edge, in shard pixels.';
COMMENT ON COLUMN published.predicted_boxes.width IS 'In shard pixels.';
COMMENT ON COLUMN published.predicted_boxes.height IS 'In shard pixels.';
COMMENT ON COLUMN published.predicted_boxes.strength IS
    'Ranks one film''s boxes, from 0 to 1. It is not a probability.';

COMMENT ON VIEW published.predicted_labels IS
    'One row for each film and label that the fine-grained net scores above its threshold. Research software, not a '
    'medical device.';
COMMENT ON COLUMN published.predicted_labels.image_id IS 'The film.';
COMMENT ON COLUMN published.predicted_labels.model IS 'The registered name.';
COMMENT ON COLUMN published.predicted_labels.label IS 'As in the catalogue that the model was trained with.';
COMMENT ON COLUMN published.predicted_labels.phrase IS 'The label in words, such as Small left pleural effusion.';
COMMENT ON COLUMN published.predicted_labels.score IS
    'The calibrated probability that a report of this film has the label.';

COMMENT ON VIEW published.second_read IS
    'One row for each film where the model sees a lesion and the report names none, the likeliest first. Research '
    'software, not a medical device.';
COMMENT ON COLUMN published.second_read.rank IS 'From 1, by falling score. Scores of an uncalibrated version come last.';
COMMENT ON COLUMN published.second_read.image_id IS 'The film.';
COMMENT ON COLUMN published.second_read.exam_id IS 'Its exam.';
COMMENT ON COLUMN published.second_read.patient_id IS 'The patient''s pseudonym.';
COMMENT ON COLUMN published.second_read.study_date IS 'The exam''s shifted date.';
COMMENT ON COLUMN published.second_read.score IS 'The model''s probability of a lesion.';
COMMENT ON COLUMN published.second_read.class IS 'The exam''s class: normal, others or unclassified.';
COMMENT ON COLUMN published.second_read.checked IS
    'Whether a reviewer has already confirmed that class. An exam corrected to lesion leaves this view.';
COMMENT ON COLUMN published.second_read.trained_on IS
    'Whether the model learned from this film. It was then taught that the film has no lesion, and finds fewer '
    'misses.';
COMMENT ON COLUMN published.second_read.split IS
    'The patient''s split. In train or validation, the model may have learned from their other films.';
COMMENT ON COLUMN published.second_read.lesion_in_other_exam IS
    'Whether an earlier or later exam of this patient has the class lesion.';
COMMENT ON COLUMN published.second_read.model IS
    'The one model that this view uses: a lesion-vs-all model if one has scored films, and CONAF before others.';
COMMENT ON COLUMN published.second_read.version IS 'The version that gave this score.';
COMMENT ON COLUMN published.second_read.report IS 'The scrubbed report.';
COMMENT ON COLUMN published.second_read.notice IS 'Goes with every row that is copied out.';

COMMIT;
