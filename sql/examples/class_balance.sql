-- How many exams with a film does each class have in each split?
SELECT
    class,
    count(*) FILTER (WHERE split = 'train') AS train,
    count(*) FILTER (WHERE split = 'validation') AS validation,
    count(*) FILTER (WHERE split = 'test') AS test,
    count(*) AS exams
FROM exams JOIN exam_labels USING (exam_id)
WHERE has_film
GROUP BY class
ORDER BY exams DESC, class;
