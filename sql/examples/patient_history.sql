-- What is one patient's history? This takes the patient with the most exams: put any patient_id in its place.
SELECT visit, days_since_first, age, class, report
FROM patient_timeline
WHERE patient_id = (
    SELECT patient_id FROM exams WHERE patient_id IS NOT NULL GROUP BY patient_id ORDER BY count(*) DESC, patient_id LIMIT 1
)
ORDER BY visit;
