-- How large are the boxed lesions?
SELECT
    CASE WHEN size_mm < 10 THEN 'under 10 mm' WHEN size_mm <= 30 THEN '10 to 30 mm' WHEN size_mm > 30 THEN 'over 30 mm'
         ELSE 'unknown' END AS size,
    count(*) AS boxes, count(DISTINCT image_id) AS films
FROM boxes
GROUP BY size
ORDER BY min(size_mm) NULLS LAST;
