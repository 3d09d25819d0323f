-- How do the reports fall into CheXpert's 14 labels?
SELECT
    label,
    count(*) FILTER (WHERE value = 1) AS present,
    count(*) FILTER (WHERE value = -1) AS uncertain,
    count(*) FILTER (WHERE value = 0) AS absent,
    count(*) FILTER (WHERE value IS NULL) AS not_mentioned
FROM chexpert_labels UNPIVOT INCLUDE NULLS (value FOR label IN (COLUMNS(* EXCLUDE (exam_id))))
GROUP BY label
ORDER BY present DESC, uncertain DESC, label;
