-- What else is reported when there is a pleural effusion or thickening?
SELECT other_core AS finding, exams, round(100 * share, 1) AS percent, round(lift, 2) AS lift
FROM cooccurrence
WHERE core = 'pleural_effusion_thickening'
ORDER BY exams DESC, finding
LIMIT 20;
