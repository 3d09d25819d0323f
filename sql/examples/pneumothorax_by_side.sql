-- On which side are pneumothoraces reported?
SELECT coalesce(laterality, 'not stated') AS side, count(DISTINCT exam_id) AS exams
FROM findings
WHERE concept = 'pneumothorax' AND status = 'present'
GROUP BY side
ORDER BY exams DESC, side;
