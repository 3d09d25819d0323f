-- Deletes what erasure.sql has listed. The rows of `sources` stay, so that the same files are not read again.

DELETE FROM box_rows WHERE (name_key, folder_key) IN (
    SELECT (name_key, folder_key) FROM named_films SEMI JOIN holdings USING (image_id)
);
DELETE FROM film_names WHERE image_id IN (SELECT image_id FROM holdings);
DELETE FROM films WHERE is_erased(patient_id, exam_id, study_key);
DELETE FROM report_versions WHERE is_erased(patient_id, exam_id, study_key);
DELETE FROM listings WHERE is_erased(patient_id, exam_id, study_key);
DELETE FROM left_out WHERE is_erased(patient_id, exam_id, study_key);
DELETE FROM merges WHERE retired_id IN (FROM erased_patients) OR kept_id IN (FROM erased_patients);
DELETE FROM merged_patients WHERE patient_id IN (FROM erased_patients);

-- Also the scores of films that left the store earlier, which nothing ties to a patient any more.
DELETE FROM predictions WHERE image_id NOT IN (SELECT image_id FROM films);

-- A review goes with its report or film. Another patient's stays, though an erased report carried their accession number.
DELETE FROM reviews
WHERE exam_id IN (FROM erased_exams) AND NOT EXISTS (
    FROM (SELECT unnest(reviews.version_ids) AS version_id) SEMI JOIN report_versions USING (version_id)
);
DELETE FROM box_reviews
WHERE image_id NOT IN (SELECT image_id FROM films)
    AND (exam_id IN (FROM erased_exams) OR image_id IN (SELECT image_id FROM holdings));
