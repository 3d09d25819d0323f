-- On which side are pneumothoraces reported? An exam counts once, and one that only suspects it not at all.
WITH sides AS (
    SELECT
        bool_or(label IN ('pneumothorax|left', 'pneumothorax|bilateral')) AS on_left,
        bool_or(label IN ('pneumothorax|right', 'pneumothorax|bilateral')) AS on_right
    FROM fine_labels JOIN label_catalogue USING (label_id)
    WHERE core = 'pneumothorax' AND NOT uncertain
    GROUP BY exam_id
)
SELECT
    CASE WHEN on_left AND on_right THEN 'bilateral' WHEN on_left THEN 'left' WHEN on_right THEN 'right'
         ELSE 'not stated' END AS side,
    count(*) AS exams
FROM sides
GROUP BY side
ORDER BY exams DESC, side;
