-- Drops the reports whose versions have changed, and lists those to write. Needs links.sql.

CREATE OR REPLACE TEMP TABLE wanted_reports AS
SELECT
    accepted_claims.exam_id, list(version_id) AS version_ids,
    bit_xor(md5_number(version_id || scrubbed_with)) AS basis
FROM accepted_claims JOIN report_versions USING (version_id)
GROUP BY accepted_claims.exam_id;

-- Compared as numbers: writing so wide a number as text is 400 times slower than reading it.
CREATE OR REPLACE TEMP TABLE outdated_exams AS
SELECT exam_id FROM (SELECT exam_id, basis::UHUGEINT AS basis FROM reports)
ANTI JOIN wanted_reports USING (exam_id, basis);

DELETE FROM findings WHERE exam_id IN (FROM outdated_exams);
DELETE FROM reports WHERE exam_id IN (FROM outdated_exams);

CREATE OR REPLACE TEMP TABLE unwritten_reports AS
SELECT exam_id, version_ids, basis::VARCHAR AS basis, row_number() OVER () AS place
FROM wanted_reports ANTI JOIN reports USING (exam_id);

DROP TABLE wanted_reports;
