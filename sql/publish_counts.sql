-- Counts that are taken from the published tables, after corrections have been applied to them.

INSERT INTO published.ingest_labels
WITH arrivals AS (
    SELECT exam_links.exam_id, min(ingest_id) AS ingest_id
    FROM report_versions JOIN exam_links ON report_versions.exam_id = report_exam GROUP BY ALL
),
kinds AS (
    SELECT ingest_id, class, groups, count(*) AS exams
    FROM published.exam_labels JOIN arrivals USING (exam_id) GROUP BY ALL
),
labelled AS (
    SELECT ingest_id, 'class:' || class AS label, exams FROM kinds
    UNION ALL
    SELECT ingest_id, 'group:' || unnest(groups), exams FROM kinds
)
SELECT ingest_id, label, sum(exams) FROM labelled GROUP BY ALL ORDER BY ALL;

INSERT INTO published.ingest_devices
SELECT ingest_id, device_id, manufacturer, device, count(*), count(*) FILTER (len(masks) > 0)
FROM published_films GROUP BY ALL ORDER BY ALL;
