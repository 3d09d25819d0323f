"""What would be chance in another exam: its real date, and an everyday word that is its patient's name."""

from collections import Counter
from collections.abc import Iterator

import duckdb

from .gather import Evidence
from .needles import Kind, words_of

_DATES_AND_PROPER_NOUNS = r"""
SELECT exam_id, study_date, regexp_extract_all(text, '\p{Ll} (\p{Lu}\p{Ll}+)', 1),
       regexp_extract_all(text, '\p{Ll} ([A-Z][a-z]+ [a-z]+)', 1)
FROM exams LEFT JOIN reports USING (exam_id) WHERE exam_id IN (SELECT unnest(string_split(?, ' ')))
"""


class OwnExams:
    def __init__(self, published: duckdb.DuckDBPyConnection, evidence: Evidence) -> None:
        self._evidence = evidence
        self._stored = published.execute(_DATES_AND_PROPER_NOUNS, [" ".join(evidence.names)]).fetchall()
        self.dates_checked = sum(bool(day and exam_id in evidence.study_dates) for exam_id, day, *_ in self._stored)

    def leaks(self) -> Iterator[tuple[Kind, str, str]]:
        """The kind, the place and the `exam_id`."""
        for exam_id, day, proper_nouns, phrases in self._stored:
            if day and day == self._evidence.study_dates.get(exam_id):
                yield Kind.DATE, "exams.study_date, which is not shifted", exam_id
            own = self._evidence.names[exam_id]
            if found := Counter(word for word in words_of(" ".join(proper_nouns or ())) if word in own):
                # Mr Hickman, too, may have a Hickman line.
                things = (words for words in map(words_of, phrases) if self._evidence.language.names_a_thing(*words))
                if found - Counter(words[0] for words in things):
                    yield Kind.NAME, "its own patient's reports.text", exam_id
