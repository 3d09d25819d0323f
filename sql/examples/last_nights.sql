-- What did the last 14 runs bring?
SELECT ingest_id, started_at, status, files_read, files_quarantined, films, reports, lesion, unclassified
FROM nightly_counts
ORDER BY ingest_id DESC
LIMIT 14;
