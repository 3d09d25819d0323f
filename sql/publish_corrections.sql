-- Applies the reviews to the attached database `published`. Comes after publish.sql and `find_amended_exams`.

BEGIN;

CREATE OR REPLACE TEMP TABLE judged_reviews AS
SELECT
    latest_reviews.* REPLACE (coalesce(latest_reviews.groups, labeler.groups) AS groups),
    labeler.class AS labeler_class, labeler.groups AS labeler_groups,
    CASE
        WHEN labeler.class IS NULL THEN 'report_withdrawn'
        WHEN exam_id IN (FROM amended_exams) THEN 'report_amended'
        ELSE 'standing'
    END AS status
FROM latest_reviews SEMI JOIN published.exams USING (exam_id)
LEFT JOIN published.exam_labels AS labeler USING (exam_id);

CREATE OR REPLACE TEMP VIEW standing_reviews AS FROM judged_reviews WHERE status = 'standing';

-- Each label that the labeler or the reviewer gives a reviewed exam. A label that the review does not know, such as
-- one of a later catalogue, follows from the labels that it does know, and else stays as the labeler has it.
CREATE OR REPLACE TEMP TABLE reviewed_labels AS
WITH names AS (
    SELECT label, string_split(label, '|') AS parts
    FROM (SELECT label FROM label_catalogue UNION SELECT unnest(present || uncertain || absent) FROM standing_reviews)
),
implied AS (
    SELECT finer.label AS finer, broader.label AS broader
    FROM names AS finer JOIN names AS broader ON finer.parts[1] = broader.parts[1]
    WHERE list_has_all(finer.parts, broader.parts)
),
given AS (
    SELECT exam_id, broader AS label, min(answer) AS answer
    FROM (
        SELECT exam_id, unnest(present) AS finer, 'present' AS answer FROM standing_reviews
        UNION ALL
        SELECT exam_id, unnest(uncertain), 'uncertain' FROM standing_reviews
    )
    JOIN implied USING (finer) GROUP BY ALL
),
read AS (
    SELECT exam_id, label, CASE WHEN fine_labels.uncertain THEN 'uncertain' ELSE 'present' END AS reading
    FROM published.fine_labels SEMI JOIN standing_reviews USING (exam_id) JOIN label_catalogue USING (label_id)
),
denied AS (
    SELECT DISTINCT exam_id, label, 'absent' AS denial
    FROM read JOIN implied ON label = finer JOIN standing_reviews USING (exam_id) WHERE list_contains(absent, broader)
)
SELECT exam_id, label_id, label, coalesce(reading, 'absent') AS original, coalesce(answer, denial, reading) AS reviewed
FROM read FULL JOIN given USING (exam_id, label) LEFT JOIN denied USING (exam_id, label)
JOIN label_catalogue USING (label);

-- Boxes are of the film, so they stand whatever becomes of the report.
CREATE OR REPLACE TEMP TABLE reviewed_boxes AS
WITH latest AS (
    SELECT image_id, import_id, boxes FROM box_reviews QUALIFY import_id = max(import_id) OVER (PARTITION BY image_id)
)
SELECT
    exam_id, image_id, import_id,
    list_transform(boxes, lambda box: {
        x: box[1] * scale_x + offset_x, y: box[2] * scale_y + offset_y, width: box[3] * scale_x,
        height: box[4] * scale_y, size_mm: greatest(box[3] * spacing_x_mm, box[4] * spacing_y_mm)
    }) AS boxes
FROM latest JOIN published_films USING (image_id);

CREATE OR REPLACE TEMP MACRO box_text(x, y, width, height) AS printf('%.0f %.0f %.0f %.0f', x, y, width, height);

CREATE TABLE published.corrections AS
WITH original_boxes AS (
    SELECT image_id, string_agg(box_text(x, y, width, height), '; ' ORDER BY box_text(x, y, width, height)) AS text
    FROM published.boxes SEMI JOIN reviewed_boxes USING (image_id) GROUP BY image_id
),
compared AS (
    SELECT
        exam_id, NULL AS image_id, 'class' AS kind, NULL AS label, labeler_class AS original, class AS reviewed,
        import_id
    FROM standing_reviews
    UNION ALL
    SELECT exam_id, NULL, 'label', label, original, reviewed, import_id
    FROM reviewed_labels JOIN standing_reviews USING (exam_id)
    UNION ALL
    SELECT
        exam_id, image_id, 'boxes', NULL, coalesce(text, ''),
        array_to_string(list_sort([box_text(box.x, box.y, box.width, box.height) FOR box IN boxes]), '; '), import_id
    FROM reviewed_boxes LEFT JOIN original_boxes USING (image_id)
)
FROM compared WHERE original <> reviewed ORDER BY ALL;

CREATE TABLE published.reviews AS
SELECT exam_id, import_id, sample, status, labeler_class, class, all_labels FROM judged_reviews ORDER BY ALL;

CREATE TABLE published.review_imports AS
SELECT import_id, imported_at, count(DISTINCT exam_id) AS exams
FROM review_imports JOIN (SELECT import_id, exam_id FROM reviews UNION SELECT import_id, exam_id FROM box_reviews)
USING (import_id) GROUP BY ALL ORDER BY import_id;

-- Exams that a model chose for a second read are no fair sample, and were judged by their films.
CREATE TABLE published.labeler_agreement AS
WITH fair AS (FROM standing_reviews WHERE sample <> 'second-read'),
answers AS (
    SELECT 'class' AS kind, name, labeler_class = name AS said, class = name AS truth
    FROM fair, unnest(list_distinct([class, labeler_class])) AS each(name)
    UNION ALL
    SELECT 'group', name, list_contains(labeler_groups, name), list_contains(groups, name)
    FROM fair, unnest(list_distinct(groups || labeler_groups)) AS each(name) WHERE all_labels
    UNION ALL
    SELECT 'label', label, original <> 'absent', reviewed <> 'absent'
    FROM reviewed_labels JOIN fair USING (exam_id) WHERE all_labels
),
counts AS (
    SELECT
        kind, name, any_value(CASE WHEN kind = 'class' THEN with_class ELSE with_labels END) AS exams,
        count(*) FILTER (said AND truth) AS tp, count(*) FILTER (said AND NOT truth) AS fp,
        count(*) FILTER (truth AND NOT said) AS fn, exams - tp - fp - fn AS tn
    FROM answers, (SELECT count(*) AS with_class, count(*) FILTER (all_labels) AS with_labels FROM fair)
    GROUP BY kind, name
)
SELECT
    *, tp / nullif(tp + fp, 0) AS "precision", tp / nullif(tp + fn, 0) AS sensitivity,
    tn / nullif(tn + fp, 0) AS specificity, tn / nullif(tn + fn, 0) AS npv, 2 * tp / (2 * tp + fp + fn) AS f1,
    2 * (tp * tn - fn * fp) / nullif((tp + fp) * (fp + tn) + (tp + fn) * (fn + tn), 0) AS kappa
FROM counts ORDER BY kind, tp + fn DESC, name;

ALTER TABLE published.exam_labels ADD COLUMN checked BOOLEAN DEFAULT false;
ALTER TABLE published.exam_labels ADD COLUMN corrected BOOLEAN DEFAULT false;
ALTER TABLE published.fine_labels ADD COLUMN corrected BOOLEAN DEFAULT false;
ALTER TABLE published.boxes ADD COLUMN corrected BOOLEAN DEFAULT false;

DELETE FROM published.exam_labels WHERE exam_id IN (SELECT exam_id FROM standing_reviews);
INSERT INTO published.exam_labels BY NAME
SELECT
    exam_id, standing_reviews.class, standing_reviews.groups, rules_version, true AS checked,
    exam_id IN (SELECT exam_id FROM published.corrections WHERE kind <> 'boxes') AS corrected
FROM standing_reviews JOIN reports USING (exam_id);

DELETE FROM published.fine_labels WHERE exam_id IN (SELECT exam_id FROM standing_reviews);
INSERT INTO published.fine_labels BY NAME
SELECT exam_id, label_id, reviewed = 'uncertain' AS uncertain, reviewed <> original AS corrected
FROM reviewed_labels WHERE reviewed <> 'absent';

DELETE FROM published.boxes WHERE image_id IN (SELECT image_id FROM published.corrections);
INSERT INTO published.boxes BY NAME
SELECT image_id, unnest(boxes, recursive := true), true AS corrected
FROM reviewed_boxes SEMI JOIN published.corrections USING (image_id);

CREATE VIEW published.checked_films AS
SELECT image_id, exam_id, split, class, labeler_class, all_labels, sample
FROM reviews JOIN images USING (exam_id) JOIN exams USING (exam_id)
WHERE status = 'standing' AND sample <> 'second-read' AND class <> 'unclassified';

CREATE VIEW published.checked_test_set AS
SELECT image_id, exam_id, class, labeler_class, all_labels, sample FROM checked_films WHERE split = 'test';

COMMENT ON COLUMN published.exam_labels.checked IS
    'Whether a reviewer has confirmed or corrected this exam, and its report has not changed since.';
COMMENT ON COLUMN published.exam_labels.corrected IS
    'Whether the reviewer''s class or labels, shown here, differ from the labeler''s. The table corrections says how.';
COMMENT ON COLUMN published.fine_labels.corrected IS
    'Whether a reviewer added this label or changed its certainty. Removed labels are in the table corrections.';
COMMENT ON COLUMN published.boxes.corrected IS 'Whether a reviewer changed this film''s boxes.';

COMMENT ON TABLE published.corrections IS
    'One row for each class, label or film''s boxes where a reviewer differs from the labeler or the export. The '
    'other tables already show the reviewer''s answer, except findings.';
COMMENT ON COLUMN published.corrections.exam_id IS 'The exam.';
COMMENT ON COLUMN published.corrections.image_id IS 'The film, for boxes; otherwise NULL.';
COMMENT ON COLUMN published.corrections.kind IS 'One of class, label and boxes.';
COMMENT ON COLUMN published.corrections.label IS 'As in label_catalogue, for a label; otherwise NULL.';
COMMENT ON COLUMN published.corrections.original IS
    'What today''s rules or the export give: a class; present, uncertain or absent (which includes not mentioned); or '
    'boxes as x y width height in shard pixels.';
COMMENT ON COLUMN published.corrections.reviewed IS 'What the reviewer gives, in the same form.';
COMMENT ON COLUMN published.corrections.import_id IS 'The import that brought it, as `cxrflow review list` shows.';

COMMENT ON TABLE published.reviews IS
    'One row for each reviewed exam: its latest review, and whether that still stands.';
COMMENT ON COLUMN published.reviews.exam_id IS 'The exam.';
COMMENT ON COLUMN published.reviews.import_id IS 'The import that brought it, as `cxrflow review list` shows.';
COMMENT ON COLUMN published.reviews.sample IS
    'How the exam was chosen: random, stratified, label, second-read, or own for a table that cxrflow did not export.';
COMMENT ON COLUMN published.reviews.status IS
    'One of standing, report_amended and report_withdrawn. Only a standing review changes the labels.';
COMMENT ON COLUMN published.reviews.labeler_class IS
    'The class by today''s rules and today''s report; NULL without one.';
COMMENT ON COLUMN published.reviews.class IS 'The reviewer''s class.';
COMMENT ON COLUMN published.reviews.all_labels IS 'Whether the reviewer answered for all fine-grained labels, too.';

COMMENT ON TABLE published.review_imports IS 'One row for each `cxrflow review import` that has not been withdrawn.';
COMMENT ON COLUMN published.review_imports.import_id IS 'Its number, which `cxrflow review withdraw` takes.';
COMMENT ON COLUMN published.review_imports.imported_at IS 'In UTC.';
COMMENT ON COLUMN published.review_imports.exams IS 'Exams that it reviewed, even if a later import overrules it.';

COMMENT ON TABLE published.labeler_agreement IS
    'One row for each class, group and label: today''s labeler against the standing reviews, without those of second '
    'reads. Uncertain counts as present.';
COMMENT ON COLUMN published.labeler_agreement.kind IS 'One of class, group and label.';
COMMENT ON COLUMN published.labeler_agreement.name IS 'The class, group or label. One that nobody gave has no row.';
COMMENT ON COLUMN published.labeler_agreement.exams IS 'Reviewed exams that answer for it.';
COMMENT ON COLUMN published.labeler_agreement.tp IS 'Exams where both give it.';
COMMENT ON COLUMN published.labeler_agreement.fp IS 'Exams where only the labeler gives it.';
COMMENT ON COLUMN published.labeler_agreement.fn IS 'Exams where only the reviewer gives it.';
COMMENT ON COLUMN published.labeler_agreement.tn IS 'Exams where neither gives it.';
COMMENT ON COLUMN published.labeler_agreement."precision" IS
    'tp / (tp + fp). Each figure is NULL where it would divide by 0.';
COMMENT ON COLUMN published.labeler_agreement.sensitivity IS 'tp / (tp + fn).';
COMMENT ON COLUMN published.labeler_agreement.specificity IS 'tn / (tn + fp).';
COMMENT ON COLUMN published.labeler_agreement.npv IS 'The negative predictive value, tn / (tn + fn).';
COMMENT ON COLUMN published.labeler_agreement.f1 IS 'The harmonic mean of precision and sensitivity.';
COMMENT ON COLUMN published.labeler_agreement.kappa IS 'Cohen''s kappa: 1 is full agreement, and 0 is chance.';

COMMENT ON VIEW published.checked_films IS
    'One row for each film with a checked class other than unclassified. Second reads are left out, as a model chose '
    'them.';
COMMENT ON COLUMN published.checked_films.image_id IS 'The film.';
COMMENT ON COLUMN published.checked_films.exam_id IS 'Its exam.';
COMMENT ON COLUMN published.checked_films.split IS 'One of train, validation and test.';
COMMENT ON COLUMN published.checked_films.class IS 'The reviewer''s class.';
COMMENT ON COLUMN published.checked_films.labeler_class IS 'The class by today''s rules.';
COMMENT ON COLUMN published.checked_films.all_labels IS 'Whether its fine-grained labels were checked, too.';
COMMENT ON COLUMN published.checked_films.sample IS 'How the exam was chosen, as in the table reviews.';

COMMENT ON VIEW published.checked_test_set IS
    'One row for each film of checked_films in the test split: what `cxrflow evaluate --checked` scores.';
COMMENT ON COLUMN published.checked_test_set.image_id IS 'The film.';
COMMENT ON COLUMN published.checked_test_set.exam_id IS 'Its exam.';
COMMENT ON COLUMN published.checked_test_set.class IS 'The reviewer''s class.';
COMMENT ON COLUMN published.checked_test_set.labeler_class IS 'The class by today''s rules.';
COMMENT ON COLUMN published.checked_test_set.all_labels IS 'Whether its fine-grained labels were checked, too.';
COMMENT ON COLUMN published.checked_test_set.sample IS 'How the exam was chosen, as in the table reviews.';

COMMIT;
