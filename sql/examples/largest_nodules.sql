-- Which nodules and masses of 10 mm or more were measured, and in what words?
SELECT exam_id, size_mm, status, laterality, sentence
FROM finding_sentences
WHERE concept IN ('nodule', 'mass') AND status <> 'absent' AND size_mm >= 10
ORDER BY size_mm DESC, exam_id
LIMIT 100;
