-- How does the share of exams with a suspected lesion vary with age and sex?
SELECT
    age // 10 * 10 AS decade, sex, count(*) AS exams,
    count(*) FILTER (WHERE class = 'lesion') AS lesions,
    round(100 * lesions / count(*), 1) AS percent
FROM exams JOIN exam_labels USING (exam_id)
GROUP BY decade, sex
ORDER BY decade, sex;
