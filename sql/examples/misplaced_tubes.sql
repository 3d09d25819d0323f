-- Which tubes and lines are reported as misplaced, and how often?
SELECT core AS finding, status, count(*) AS exams
FROM exam_findings
WHERE core IN ('airway_tube_malpositioned', 'central_line_malpositioned', 'enteric_tube_malpositioned')
GROUP BY core, status
ORDER BY core, status;
