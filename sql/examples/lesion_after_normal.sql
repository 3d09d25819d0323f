-- Who had a suspected lesion within a year of a normal exam? A row for each patient, with their closest pair.
WITH dated AS (SELECT patient_id, exam_id, study_date, class FROM exams JOIN exam_labels USING (exam_id))
SELECT
    patient_id, normal.exam_id AS normal_exam, lesion.exam_id AS lesion_exam,
    lesion.study_date - normal.study_date AS days
FROM dated AS lesion JOIN dated AS normal USING (patient_id)
WHERE lesion.class = 'lesion' AND normal.class = 'normal' AND lesion.study_date - normal.study_date BETWEEN 1 AND 365
QUALIFY row_number() OVER (PARTITION BY patient_id ORDER BY days, lesion_exam, normal_exam) = 1
ORDER BY days, lesion_exam, normal_exam
LIMIT 100;
