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

INSERT INTO published.file_fates
WITH accounted AS (
    SELECT source_id, 'film' AS fate FROM published_films
    UNION ALL
    SELECT source_id, reason FROM exclusions WHERE kind IN ('film', 'file')
),
fates AS (
    SELECT fate FROM accounted
    UNION ALL
    SELECT if(
        kind = 'document' OR source_id IN (SELECT source_id FROM report_versions UNION SELECT source_id FROM box_rows),
        'document', 'gone'
    )
    FROM sources ANTI JOIN accounted USING (source_id) WHERE kind <> 'archive'
)
SELECT fate, count(*) FROM fates GROUP BY ALL ORDER BY ALL;

INSERT INTO published.core_denials
SELECT core, count(*) FROM published.exam_findings WHERE status = 'absent' GROUP BY ALL ORDER BY ALL;

-- Far fewer sets of cores than exams need to be paired.
INSERT INTO published.core_pairs
WITH cores AS (FROM label_catalogue WHERE label = core),
sets AS (
    SELECT ids, count(*) AS exams
    FROM (SELECT list(label_id) AS ids FROM published.fine_labels SEMI JOIN cores USING (label_id) GROUP BY exam_id)
    GROUP BY ids
)
SELECT label_id, other_id, sum(exams)
FROM (SELECT label_id, unnest(ids) AS other_id, exams FROM (SELECT unnest(ids) AS label_id, ids, exams FROM sets))
GROUP BY ALL ORDER BY ALL;

-- Reviewers correct labels, and the mapping reads findings. A label that was removed or doubted weakens the findings
-- behind it. One that was added stands for a finding with as much as its name tells, and so does a core that
-- outlives its finding's concept, as "Central line" does "PICC".
CREATE OR REPLACE TEMP VIEW reviewed_findings AS
WITH corrections AS (FROM published.corrections WHERE kind = 'label'),
touched AS (
    SELECT exam_id, list(label) FILTER (reviewed = 'absent') AS removed,
           list(label) FILTER (reviewed = 'uncertain') AS doubted
    FROM corrections GROUP BY exam_id
),
weakened AS (
    SELECT
        exam_id, status AS original,
        CASE
            WHEN status = 'absent' OR concept = 'normal' THEN status
            WHEN class = 'normal' OR list_has_any(removed, [core, core || '|' || concept]) THEN 'absent'
            WHEN list_has_any(doubted, [core, core || '|' || concept]) THEN 'uncertain'
            ELSE status
        END AS reviewed,
        concept, core, type, anatomy,
        if(reviewed <> 'absent' AND list_contains(removed, core || '|' || shape), NULL, shape) AS shape
    FROM findings JOIN touched USING (exam_id) JOIN published.exam_labels USING (exam_id)
),
added AS (
    SELECT exam_id, reviewed AS status, split_part(label, '|', 1) AS core, nullif(split_part(label, '|', 2), '') AS detail
    FROM corrections WHERE reviewed <> 'absent'
    UNION ALL
    SELECT exam_id, if(uncertain, 'uncertain', 'present'), core, NULL
    FROM published.fine_labels JOIN (FROM label_catalogue WHERE label = core) USING (label_id)
    SEMI JOIN (FROM weakened WHERE reviewed <> original) USING (exam_id, core)
)
SELECT exam_id, status, concept, core, type, anatomy, shape FROM findings ANTI JOIN touched USING (exam_id)
UNION ALL
SELECT * EXCLUDE original FROM weakened
UNION ALL
SELECT
    exam_id, status,
    coalesce(
        detail,
        MAP {'enlarged_cardiac_silhouette': 'cardiomegaly', 'pulmonary_edema': 'edema', 'lobar_collapse': 'atelectasis'}[core],
        core
    ),
    core, CASE WHEN core IN ('airway_tube', 'central_line', 'drain_tube', 'enteric_tube') THEN 'tube_line' END, 'lung',
    detail
FROM added;

-- The macros are made from tasks/labels/tools/tables.yaml.
INSERT INTO published.label_bits
WITH named AS (
    SELECT exam_id, status, named_bits(concept, core, type, anatomy, shape) AS bits,
           CASE WHEN status = 'present' THEN denied_bits(concept, core, type, anatomy, shape) ELSE 0 END AS denied
    FROM reviewed_findings
),
by_exam AS (
    SELECT exam_id, bit_or(if(status = 'present', bits, 0)) AS stated, bit_or(if(status = 'absent', 0, bits)) AS suspected,
           bit_or(bits | denied) AS mentioned
    FROM named GROUP BY exam_id
)
SELECT
    exam_id, coalesce(stated, 0), coalesce(suspected, 0), coalesce(mentioned, 0),
    (class = 'normal' OR (class = 'others' AND groups = ['medical_device']))
        AND coalesce(suspected, 0) & chexpert_disease_bits() = 0,
    class <> 'unclassified'
FROM published.exam_labels LEFT JOIN by_exam USING (exam_id);
