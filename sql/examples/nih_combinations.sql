-- Which combinations of the NIH's 14 labels are commonest?
SELECT "Finding Labels" AS labels, count(*) AS exams
FROM nih_labels
WHERE "Finding Labels" IS NOT NULL
GROUP BY labels
ORDER BY exams DESC, labels
LIMIT 20;
