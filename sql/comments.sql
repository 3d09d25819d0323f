-- What the tables and views of labels.duckdb mean. `cxrflow sql --dictionary` prints these comments.

COMMENT ON TABLE exams IS 'One row for each exam that has a film, a report or both.';
COMMENT ON COLUMN exams.exam_id IS 'The exam''s pseudonym, the same every night.';
COMMENT ON COLUMN exams.patient_id IS
    'The patient''s pseudonym, after any merge of IDs. NULL if nothing names the patient.';
COMMENT ON COLUMN exams.study_date IS
    'Moved back by 1 to 365 days, by a secret amount for each patient. One patient''s intervals are true; seasons and '
    'weekdays are not. NULL if unknown.';
COMMENT ON COLUMN exams.age IS 'Whole years at the exam; 90 means 90 or over. NULL if unknown.';
COMMENT ON COLUMN exams.sex IS 'F, M or O. NULL if unknown.';
COMMENT ON COLUMN exams.split IS
    'train, validation or test: 80:10:10 by patient, and stable as the data grows. NULL for a report with neither '
    'film nor patient.';
COMMENT ON COLUMN exams.has_film IS 'Whether `images` has a film of this exam.';

COMMENT ON TABLE images IS 'One row for each film in a shard.';
COMMENT ON COLUMN images.image_id IS 'The film''s pseudonym.';
COMMENT ON COLUMN images.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN images.shard IS 'The Parquet file with the pixels, relative to the store.';
COMMENT ON COLUMN images.shard_row IS 'The film''s row and row group in that file, from 0.';
COMMENT ON COLUMN images.view IS 'PA, AP and so on, as the header claims. NULL if it claims none.';
COMMENT ON COLUMN images.modality IS 'The DICOM modality, such as CR or DX. NULL if unknown.';
COMMENT ON COLUMN images.manufacturer IS 'The device''s maker, from a fixed vocabulary. NULL if it is not in it.';
COMMENT ON COLUMN images.device IS 'The device''s model, from a fixed vocabulary. NULL if it is not in it.';
COMMENT ON COLUMN images.device_id IS 'A pseudonym that tells devices apart. NULL if the film names none.';
COMMENT ON COLUMN images.original_width IS 'In the original film''s pixels.';
COMMENT ON COLUMN images.original_height IS 'In the original film''s pixels.';
COMMENT ON COLUMN images.spacing_x_mm IS 'The width of an original pixel. NULL if unknown.';
COMMENT ON COLUMN images.spacing_y_mm IS 'The height of an original pixel. NULL if unknown.';
COMMENT ON COLUMN images.scale_x IS 'Shard x = original x * scale_x + offset_x.';
COMMENT ON COLUMN images.scale_y IS 'Shard y = original y * scale_y + offset_y.';
COMMENT ON COLUMN images.offset_x IS 'The black margin left of the film, in shard pixels.';
COMMENT ON COLUMN images.offset_y IS 'The black margin above the film, in shard pixels.';
COMMENT ON COLUMN images.voi IS
    'What set the grey levels: the header''s window or LUT with its number, or a rule such as percentiles.';
COMMENT ON COLUMN images.rendering IS 'A hash of the settings and code that made the pixels.';

COMMENT ON TABLE masks IS 'One row for each rectangle that was painted over burned-in text.';
COMMENT ON COLUMN masks.image_id IS 'The film''s pseudonym, as in `images`.';
COMMENT ON COLUMN masks.x IS 'The rectangle''s left edge, in shard pixels.';
COMMENT ON COLUMN masks.y IS 'The rectangle''s top edge, in shard pixels.';
COMMENT ON COLUMN masks.width IS 'In shard pixels.';
COMMENT ON COLUMN masks.height IS 'In shard pixels.';

COMMENT ON TABLE boxes IS 'One row for each box drawn around a lesion. A film without a row may still have a lesion.';
COMMENT ON COLUMN boxes.image_id IS 'The film''s pseudonym, as in `images`.';
COMMENT ON COLUMN boxes.x IS 'The box''s left edge, in shard pixels.';
COMMENT ON COLUMN boxes.y IS 'The box''s top edge, in shard pixels.';
COMMENT ON COLUMN boxes.width IS 'In shard pixels.';
COMMENT ON COLUMN boxes.height IS 'In shard pixels.';
COMMENT ON COLUMN boxes.size_mm IS 'The longer side. NULL if the film''s pixel spacing is unknown.';

COMMENT ON TABLE reports IS 'One row for each exam''s current report, with any addenda.';
COMMENT ON COLUMN reports.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN reports.text IS 'The report, with identifiers replaced.';
COMMENT ON COLUMN reports.status IS 'preliminary, final, addendum or corrected, as the radiology system sent it.';

COMMENT ON TABLE exam_labels IS 'One row for each exam with a report. These exams are the denominator of every share.';
COMMENT ON COLUMN exam_labels.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN exam_labels.class IS
    'lesion (a suspected focal lung lesion), others (any other abnormality or device), normal (the lungs are cleared '
    'and nothing is abnormal) or unclassified (none of these, and never trained on). Uncertain findings count.';
COMMENT ON COLUMN exam_labels.groups IS
    'The exam''s groups of abnormality, out of 14, such as pleural_abnormality. Uncertain findings count. A group '
    'that is not listed was denied or not mentioned.';
COMMENT ON COLUMN exam_labels.rules_version IS 'A hash of the rules that read the report.';

COMMENT ON TABLE findings IS
    'One row for each mention of a finding, as the labeler read it; corrections do not change it. A finding without a '
    'row was not mentioned, which is not the same as absent. The modifiers are NULL unless the report says so.';
COMMENT ON COLUMN findings.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN findings.concept IS 'What was said, such as nodule, pleural_effusion or picc.';
COMMENT ON COLUMN findings.core IS
    'The core finding that the concept and its modifiers amount to. NULL for an abnormality outside the cores.';
COMMENT ON COLUMN findings.type IS 'anatomical, disease, device, tube_line, tube_line_finding or technical.';
COMMENT ON COLUMN findings.status IS
    'present; uncertain (possible, likely, not excluded); or absent (denied, resolved or removed).';
COMMENT ON COLUMN findings.anatomy IS 'The organ, such as lung or pleura, which the concept may imply.';
COMMENT ON COLUMN findings.subanatomy IS 'The part of it, such as upper_lobe or lung_base.';
COMMENT ON COLUMN findings.location IS 'Where in it, such as upper, perihilar or diffuse.';
COMMENT ON COLUMN findings.laterality IS 'left, right or bilateral.';
COMMENT ON COLUMN findings.severity IS 'mild, moderate or severe.';
COMMENT ON COLUMN findings.size IS 'small, medium, large or extensive.';
COMMENT ON COLUMN findings.hedge IS 'The words of doubt, such as possible.';
COMMENT ON COLUMN findings.character IS 'How it looks, such as patchy, multiple or old.';
COMMENT ON COLUMN findings.procedure IS 'A procedure named with it, such as insertion or biopsy.';
COMMENT ON COLUMN findings.shape IS 'Such as round, spiculated or linear.';
COMMENT ON COLUMN findings.correlation IS 'The concept that it is said to represent.';
COMMENT ON COLUMN findings.measure IS 'A measurement, with its unit.';
COMMENT ON COLUMN findings.cause IS 'The concept that it is said to be due to.';
COMMENT ON COLUMN findings.symptom IS 'A symptom named with it, such as pain.';
COMMENT ON COLUMN findings.change IS 'Since the last film: new, unchanged, worse or better.';
COMMENT ON COLUMN findings.size_mm IS 'The greatest length in `measure`.';
COMMENT ON COLUMN findings.section IS 'The report''s section: findings, impression or addendum.';
COMMENT ON COLUMN findings.start IS 'Where the words begin in `reports.text`, in characters from 0.';
COMMENT ON COLUMN findings."end" IS 'Where they end, exclusive. Write this column''s name in double quotes.';
COMMENT ON COLUMN findings.pattern IS
    'The type, status, core and 14 modifiers in one string, as Syeda-Mahmood et al. write them.';

COMMENT ON TABLE label_catalogue IS
    'One row for each fine-grained label: the core findings, and their usual combinations with modifiers.';
COMMENT ON COLUMN label_catalogue.label_id IS 'The label''s number.';
COMMENT ON COLUMN label_catalogue.label IS
    'A core finding, then any modifiers after vertical bars. A core''s own label equals `core`.';
COMMENT ON COLUMN label_catalogue.core IS 'The core finding that the label implies.';

COMMENT ON TABLE fine_labels IS
    'One row for each exam and label that it has. No row means absent or not mentioned: `exam_findings` tells which.';
COMMENT ON COLUMN fine_labels.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN fine_labels.label_id IS 'The label, as in `label_catalogue`.';
COMMENT ON COLUMN fine_labels.uncertain IS 'True if the report only suspects it.';

COMMENT ON TABLE excluded IS 'One row for each file or row that is left out of the store.';
COMMENT ON COLUMN excluded.kind IS 'film, report, box, or a file or row that was not read that far.';
COMMENT ON COLUMN excluded.outcome IS 'out_of_cohort (sound but not wanted), quarantined (unusable) or duplicate.';
COMMENT ON COLUMN excluded.reason IS 'A stable code, such as lateral, child or truncated.';
COMMENT ON COLUMN excluded.detail IS 'The reason in words.';
COMMENT ON COLUMN excluded.source_id IS
    'The file''s pseudonym. With the key, `cxrflow trace --left-out` gives its path.';
COMMENT ON COLUMN excluded.source_row IS 'The row or message in that file. NULL for a whole file.';
COMMENT ON COLUMN excluded.exam_id IS 'The exam''s pseudonym, where known. The exam need not be in `exams`.';

COMMENT ON TABLE ingests IS
    'One row for each run of `cxrflow ingest`. The counts are NULL for a run that did not finish. No table ties an '
    'exam to its run, whose date would give away the exam''s.';
COMMENT ON COLUMN ingests.ingest_id IS 'The run''s number, from 1.';
COMMENT ON COLUMN ingests.started_at IS 'In UTC.';
COMMENT ON COLUMN ingests.finished_at IS 'In UTC. NULL if it did not finish.';
COMMENT ON COLUMN ingests.status IS 'completed; failed (most of the input was unreadable); interrupted; or running.';
COMMENT ON COLUMN ingests.files IS 'Files seen: the sum of the next five columns.';
COMMENT ON COLUMN ingests.files_kept IS 'Files that were taken in.';
COMMENT ON COLUMN ingests.files_unchanged IS 'Files that an earlier run had dealt with.';
COMMENT ON COLUMN ingests.files_duplicate IS 'Files that repeat something already stored.';
COMMENT ON COLUMN ingests.files_out_of_cohort IS 'Sound files that are not wanted, such as a child''s.';
COMMENT ON COLUMN ingests.files_quarantined IS 'Files that could not be used.';
COMMENT ON COLUMN ingests.rows IS 'Table rows and messages read: the sum of the next five columns.';
COMMENT ON COLUMN ingests.rows_kept IS 'Rows that were taken in.';
COMMENT ON COLUMN ingests.rows_unchanged IS 'Rows that an earlier run had dealt with.';
COMMENT ON COLUMN ingests.rows_duplicate IS 'Rows that repeat something already stored.';
COMMENT ON COLUMN ingests.rows_out_of_cohort IS 'Sound rows that are not wanted, such as a child''s.';
COMMENT ON COLUMN ingests.rows_quarantined IS 'Rows that could not be used.';

COMMENT ON TABLE ingest_exclusions IS 'One row for each run and reason.';
COMMENT ON COLUMN ingest_exclusions.ingest_id IS 'The run, as in `ingests`.';
COMMENT ON COLUMN ingest_exclusions.reason IS 'As in `excluded`.';
COMMENT ON COLUMN ingest_exclusions.items IS 'The run''s files and rows that are still left out for that reason.';

COMMENT ON TABLE ingest_labels IS 'One row for each run and class or group, with today''s labels. No row means none.';
COMMENT ON COLUMN ingest_labels.ingest_id IS 'The run that brought the exams'' first reports.';
COMMENT ON COLUMN ingest_labels.label IS
    'class: or group:, then its name, as in class:lesion. A run''s classes add up to its labelled exams.';
COMMENT ON COLUMN ingest_labels.exams IS 'Exams with that label.';

COMMENT ON TABLE ingest_devices IS 'One row for each run and device.';
COMMENT ON COLUMN ingest_devices.ingest_id IS 'The run that stored the films, or last rendered them.';
COMMENT ON COLUMN ingest_devices.manufacturer IS
    'The device''s maker, from a fixed vocabulary. NULL if it is not in it.';
COMMENT ON COLUMN ingest_devices.device IS 'The device''s model, from a fixed vocabulary. NULL if it is not in it.';
COMMENT ON COLUMN ingest_devices.device_id IS 'A pseudonym that tells devices apart. NULL if the film names none.';
COMMENT ON COLUMN ingest_devices.films IS 'Films that are still in the store.';
COMMENT ON COLUMN ingest_devices.masked_films IS 'Those of them on which text was masked.';

COMMENT ON TABLE exam_aliases IS
    'One row for each report that met its films by study UID or image name. `cxrflow trace` uses it.';
COMMENT ON COLUMN exam_aliases.alias_id IS 'The pseudonym that the report would have had alone.';
COMMENT ON COLUMN exam_aliases.exam_id IS 'The exam''s pseudonym, as in `exams`.';

COMMENT ON TABLE file_fates IS
    'One row for each thing that has become of the files received. A file that is seen every night counts once, and '
    'once more for each further film that it has held.';
COMMENT ON COLUMN file_fates.fate IS
    'film (it is in `images`); document (it holds reports, boxes or other rows); gone (erased, or replaced by a later '
    'file); or a reason of `excluded`.';
COMMENT ON COLUMN file_fates.files IS 'Files with that fate.';

COMMENT ON TABLE core_denials IS
    'The counts behind `prevalence`: one row for each core finding that any report denies.';
COMMENT ON COLUMN core_denials.core IS 'The core finding.';
COMMENT ON COLUMN core_denials.exams IS 'Exams in which it is absent.';

COMMENT ON TABLE core_pairs IS
    'The counts behind `cooccurrence`: one row for each ordered pair of core findings, a core with itself included.';
COMMENT ON COLUMN core_pairs.label_id IS 'The label, as in `label_catalogue`.';
COMMENT ON COLUMN core_pairs.other_id IS 'The second label.';
COMMENT ON COLUMN core_pairs.exams IS 'Exams that have both.';

COMMENT ON TABLE label_bits IS
    'The flags behind `chexpert_labels` and `nih_labels`, a bit for each of their columns: one row for each labelled '
    'exam.';
COMMENT ON COLUMN label_bits.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN label_bits.stated IS 'The columns that are present.';
COMMENT ON COLUMN label_bits.suspected IS 'Those that are present or uncertain.';
COMMENT ON COLUMN label_bits.mentioned IS 'Those that are present, uncertain or absent.';
COMMENT ON COLUMN label_bits.is_clear IS 'Whether nothing but a device is abnormal.';
COMMENT ON COLUMN label_bits.is_classified IS 'False if the class is unclassified.';

COMMENT ON VIEW exam_findings IS
    'One row for each exam and core finding that its report mentions. No row means not mentioned, which is not the '
    'same as absent.';
COMMENT ON COLUMN exam_findings.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN exam_findings.core IS 'The core finding. Only a normal exam has normal_anatomy.';
COMMENT ON COLUMN exam_findings.status IS
    'present, uncertain or absent. Where mentions differ, the first of these wins: a left effusion with none on the '
    'right is present. A label that a reviewer removed is absent.';

COMMENT ON VIEW finding_sentences IS
    'One row for each row of `findings`, with the sentence behind it. Filter it, as cutting every sentence is slow.';
COMMENT ON COLUMN finding_sentences.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN finding_sentences.concept IS 'As in `findings`.';
COMMENT ON COLUMN finding_sentences.core IS 'As in `findings`.';
COMMENT ON COLUMN finding_sentences.status IS 'present, uncertain or absent.';
COMMENT ON COLUMN finding_sentences.laterality IS 'left, right or bilateral. NULL if not stated.';
COMMENT ON COLUMN finding_sentences.size_mm IS 'The greatest stated length. NULL if none is.';
COMMENT ON COLUMN finding_sentences.words IS 'The words that name the finding.';
COMMENT ON COLUMN finding_sentences.sentence IS
    'The text around them, up to a full stop, a heading or a new paragraph.';

COMMENT ON VIEW prevalence IS
    'One row for each class and group that occurs, and each label of the catalogue. For a core finding, present, '
    'uncertain, absent and not_mentioned add up to the labelled exams.';
COMMENT ON COLUMN prevalence.kind IS 'class, group, core (a core finding) or fine (a core with modifiers).';
COMMENT ON COLUMN prevalence.label IS 'Its name.';
COMMENT ON COLUMN prevalence.exams IS 'Exams that have it, uncertain ones included.';
COMMENT ON COLUMN prevalence.share IS '`exams` over all labelled exams, from 0 to 1.';
COMMENT ON COLUMN prevalence.present IS 'Exams that state it. NULL for a class or group.';
COMMENT ON COLUMN prevalence.uncertain IS 'Exams that only suspect it. NULL for a class or group.';
COMMENT ON COLUMN prevalence.absent IS
    'Exams that deny it, or whose reviewer removed it. Only for a core finding.';
COMMENT ON COLUMN prevalence.not_mentioned IS 'Exams that say nothing of it. Only for a core finding.';

COMMENT ON VIEW cooccurrence IS
    'One row for each ordered pair of core findings that share an exam. Uncertain findings count.';
COMMENT ON COLUMN cooccurrence.core IS 'The first finding.';
COMMENT ON COLUMN cooccurrence.other_core IS 'The second.';
COMMENT ON COLUMN cooccurrence.exams IS 'Exams that have both.';
COMMENT ON COLUMN cooccurrence.share IS 'Of the exams with `core`, the share that also have `other_core`.';
COMMENT ON COLUMN cooccurrence.lift IS 'How many times as often they meet as chance would have it.';

COMMENT ON VIEW patient_timeline IS
    'One row for each exam of a known patient. Filter it by `patient_id`, and order it by `visit`.';
COMMENT ON COLUMN patient_timeline.patient_id IS 'The patient''s pseudonym, as in `exams`.';
COMMENT ON COLUMN patient_timeline.visit IS
    '1 for the patient''s first exam. Exams of one day come in arbitrary order. NULL without a date.';
COMMENT ON COLUMN patient_timeline.exam_id IS 'The exam''s pseudonym, as in `exams`.';
COMMENT ON COLUMN patient_timeline.study_date IS 'Shifted, as in `exams`.';
COMMENT ON COLUMN patient_timeline.days_since_first IS 'True days since the patient''s first exam.';
COMMENT ON COLUMN patient_timeline.days_since_previous IS 'True days since the exam before. NULL for the first.';
COMMENT ON COLUMN patient_timeline.age IS 'As in `exams`.';
COMMENT ON COLUMN patient_timeline.has_film IS 'As in `exams`.';
COMMENT ON COLUMN patient_timeline.class IS 'As in `exam_labels`. NULL without a report.';
COMMENT ON COLUMN patient_timeline.groups IS 'As in `exam_labels`. NULL without a report.';
COMMENT ON COLUMN patient_timeline.report IS 'The report''s text. NULL without one.';

COMMENT ON VIEW nightly_counts IS
    'One row for each run of `cxrflow ingest`, with what it brought that is still in the store.';
COMMENT ON COLUMN nightly_counts.ingest_id IS 'The run, as in `ingests`.';
COMMENT ON COLUMN nightly_counts.started_at IS 'In UTC.';
COMMENT ON COLUMN nightly_counts.status IS 'As in `ingests`.';
COMMENT ON COLUMN nightly_counts.seconds IS 'How long it took, up to publishing. NULL if it did not finish.';
COMMENT ON COLUMN nightly_counts.files_read IS 'Files that were new or had changed.';
COMMENT ON COLUMN nightly_counts.files_quarantined IS 'Those that could not be used.';
COMMENT ON COLUMN nightly_counts.rows_read IS 'Rows and messages that were new or had changed.';
COMMENT ON COLUMN nightly_counts.rows_quarantined IS 'Those that could not be used.';
COMMENT ON COLUMN nightly_counts.films IS 'Films that it stored.';
COMMENT ON COLUMN nightly_counts.masked_films IS 'Those on which text was masked.';
COMMENT ON COLUMN nightly_counts.reports IS 'Exams whose first report it brought: the sum of the next four columns.';
COMMENT ON COLUMN nightly_counts.normal IS 'Those that are normal.';
COMMENT ON COLUMN nightly_counts.lesion IS 'Those with a suspected lesion.';
COMMENT ON COLUMN nightly_counts.others IS 'Those with another abnormality or a device.';
COMMENT ON COLUMN nightly_counts.unclassified IS 'Those that are none of these.';
