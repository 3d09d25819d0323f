-- What was left out of the store, and why?
SELECT outcome, reason, kind, count(*) AS items
FROM excluded
GROUP BY outcome, reason, kind
ORDER BY items DESC, reason, kind;
