-- Which findings are commonest, and how often is each denied or not mentioned?
SELECT label AS finding, round(100 * share, 1) AS percent, present, uncertain, absent, not_mentioned
FROM prevalence
WHERE kind = 'core' AND exams > 0 AND label <> 'normal_anatomy'
ORDER BY exams DESC, label
LIMIT 20;
