-- The analysts' views of labels.duckdb. A client reads them back as they are written, so they keep to DuckDB 1.0's SQL.

CREATE VIEW exam_findings AS
WITH cores AS (SELECT label_id, core FROM label_catalogue WHERE label = core),
labelled AS (SELECT exam_id, core, uncertain FROM fine_labels JOIN cores USING (label_id)),
denied AS (
    SELECT exam_id, core FROM findings WHERE status = 'absent'
    UNION ALL
    SELECT exam_id, label FROM corrections WHERE reviewed = 'absent'
)
SELECT exam_id, core, CASE WHEN uncertain THEN 'uncertain' ELSE 'present' END AS status FROM labelled
UNION ALL
SELECT DISTINCT exam_id, core, 'absent' FROM denied SEMI JOIN cores USING (core) ANTI JOIN labelled USING (exam_id, core);

CREATE VIEW finding_sentences AS
SELECT
    exam_id, concept, core, findings.status, laterality, size_mm, substr(text, start + 1, "end" - start) AS words,
    trim(regexp_replace(
        regexp_replace(substr(text, 1, start), '(?s)^.*(?:[.!?]\s|\n\s*\n|[A-Z]{4}:\s|\n\s*([A-Z][a-z]))', '\1')
        || substr(text, start + 1, "end" - start)
        || regexp_replace(substr(text, "end" + 1), '(?s)(?:([.!?])\s|\n\s*\n|\n\s*[A-Z][a-z]).*', '\1'),
        '\s+', ' ', 'g'
    )) AS sentence
FROM findings JOIN reports USING (exam_id);

CREATE VIEW prevalence AS
WITH fine AS (
    SELECT label_id, count(*) AS exams, count(*) FILTER (WHERE uncertain) AS uncertain FROM fine_labels GROUP BY label_id
),
counted AS (
    SELECT 'class' AS kind, class AS label, count(*) AS exams, NULL::BIGINT AS uncertain, NULL::BIGINT AS absent
    FROM exam_labels GROUP BY class
    UNION ALL
    SELECT 'group', label, count(*), NULL, NULL FROM (SELECT unnest("groups") AS label FROM exam_labels) GROUP BY label
    UNION ALL
    SELECT
        CASE WHEN label = core THEN 'core' ELSE 'fine' END, label, coalesce(fine.exams, 0), coalesce(uncertain, 0),
        CASE WHEN label = core THEN coalesce(core_denials.exams, 0) END
    FROM label_catalogue LEFT JOIN fine USING (label_id) LEFT JOIN core_denials USING (core)
)
SELECT
    kind, label, exams, exams / nullif(labelled, 0) AS share, exams - uncertain AS present, uncertain,
    absent, labelled - exams - absent AS not_mentioned
FROM counted, (SELECT count(*) AS labelled FROM exam_labels);

CREATE VIEW cooccurrence AS
WITH alone AS (SELECT label_id, label, exams FROM core_pairs JOIN label_catalogue USING (label_id) WHERE label_id = other_id)
SELECT
    one.label AS core, other.label AS other_core, pairs.exams, pairs.exams / one.exams AS share,
    pairs.exams / one.exams / (other.exams / (SELECT count(*) FROM exam_labels)) AS lift
FROM core_pairs AS pairs
JOIN alone AS one ON one.label_id = pairs.label_id
JOIN alone AS other ON other.label_id = pairs.other_id
WHERE pairs.label_id <> pairs.other_id;

CREATE VIEW patient_timeline AS
WITH visits AS (
    SELECT
        patient_id, exam_id, study_date, age, has_film,
        CASE WHEN study_date IS NOT NULL THEN row_number() OVER history END AS visit,
        study_date - first_value(study_date) OVER history AS days_since_first,
        study_date - lag(study_date) OVER history AS days_since_previous
    FROM exams WHERE patient_id IS NOT NULL
    WINDOW history AS (PARTITION BY patient_id ORDER BY study_date NULLS LAST, exam_id)
)
SELECT
    patient_id, visit, exam_id, study_date, days_since_first, days_since_previous, age, has_film, class, "groups",
    text AS report
FROM visits LEFT JOIN exam_labels USING (exam_id) LEFT JOIN reports USING (exam_id);

CREATE VIEW nightly_counts AS
WITH films AS (
    SELECT ingest_id, sum(films) AS films, sum(masked_films) AS masked_films FROM ingest_devices GROUP BY ingest_id
),
classes AS (
    SELECT
        ingest_id, sum(exams) AS reports,
        sum(exams) FILTER (WHERE label = 'class:normal') AS normal,
        sum(exams) FILTER (WHERE label = 'class:lesion') AS lesion,
        sum(exams) FILTER (WHERE label = 'class:others') AS "others",
        sum(exams) FILTER (WHERE label = 'class:unclassified') AS unclassified
    FROM ingest_labels WHERE label LIKE 'class:%' GROUP BY ingest_id
)
SELECT
    ingest_id, started_at, status, date_diff('second', started_at, finished_at) AS seconds,
    files - files_unchanged AS files_read, files_quarantined, "rows" - rows_unchanged AS rows_read, rows_quarantined,
    coalesce(films.films, 0)::BIGINT AS films, coalesce(masked_films, 0)::BIGINT AS masked_films,
    coalesce(reports, 0)::BIGINT AS reports, coalesce(normal, 0)::BIGINT AS normal, coalesce(lesion, 0)::BIGINT AS lesion,
    coalesce("others", 0)::BIGINT AS "others", coalesce(unclassified, 0)::BIGINT AS unclassified
FROM ingests LEFT JOIN films USING (ingest_id) LEFT JOIN classes USING (ingest_id);
