"""The audit of a few files, before they are deleted: their identifiers, against all that is stored of their patients.

Its time grows with the files, and hardly with the store.
"""

from collections.abc import Callable, Iterator, Mapping, Set
from dataclasses import dataclass, field

from ..errors import Unusable
from ..store.workspace import Workspace
from .contents import texts_of_exams
from .exams import OwnExams
from .films import StoredFilm, choose_films, read_films
from .gather import Evidence, Header
from .needles import Kind, Needles
from .ordinary import Language
from .result import Leak, note_leak

_EXAMS_OF_THE_SAME_PATIENTS = """
SELECT DISTINCT exam_id FROM (
    SELECT exam_id, study_key, number_key, source_id FROM films
    UNION ALL SELECT exam_id, study_key, number_key, source_id FROM report_versions
)
WHERE study_key IN (FROM given) OR number_key IN (FROM given) OR source_id IN (FROM given)
"""
_ALIASES = """
SELECT unnest([exam_id, alias_id]) FROM exam_aliases
WHERE exam_id IN (SELECT unnest(string_split($1, ' '))) OR alias_id IN (SELECT unnest(string_split($1, ' ')))
"""
_UNREAD = "unread"

Search = Callable[[Needles, str], set[Kind]]


@dataclass
class Verdict:
    failed: set[str] = field(default_factory=set)
    """By `source_id`."""
    films_read: int = 0
    leaks: list[Leak] = field(default_factory=list)


def audit_arrivals(
    workspace: Workspace, headers: Mapping[str, Header | None], most_films: int, suspects: Set[str]
) -> Verdict:
    """`headers` are by `source_id`, and None where unreadable. OCR reads the films of `suspects`, and a sample."""
    return _ArrivalsAudit(workspace, headers).run(most_films, suspects)


class _ArrivalsAudit:
    def __init__(self, workspace: Workspace, headers: Mapping[str, Header | None]) -> None:
        self._workspace = workspace
        self._headers = {source_id: header for source_id, header in headers.items() if header}
        self._unread = headers.keys() - self._headers.keys()
        self._keys = {name: workspace.pseudonyms.exam(header.exam, "") for name, header in self._headers.items()}
        self._language = Language(workspace.settings)
        self._evidence = self._evidence_of(*self._headers.values())
        self._found: set[tuple[Search, str]] = set()
        self._leaking_exams: set[str] = set()
        self._verdict = Verdict()

    def _evidence_of(self, *headers: Header) -> Evidence:
        evidence = Evidence(self._workspace, self._language)
        for header in headers:
            evidence.add_header(header)
        return evidence

    def run(self, most_films: int, suspects: Set[str]) -> Verdict:
        self._search_rows()
        self._read_films(most_films, suspects)
        self._fail_unread()
        if self._leaking_exams:
            self._verdict.failed.update(self._blamed())
        return self._verdict

    def _search_rows(self) -> None:
        state = self._workspace.state
        with state.given(key=[*self._keys, *(subject for keys in self._keys.values() for subject in keys.subjects)]):
            exam_ids = {*state.column(_EXAMS_OF_THE_SAME_PATIENTS), *(keys.exam_id for keys in self._keys.values())}
        with self._workspace.store.read() as published:
            exam_ids.update(row[0] for row in published.execute(_ALIASES, [" ".join(exam_ids)]).fetchall())
            for place, database in (("labels.duckdb", published), ("state", state.db)):
                for text in texts_of_exams(database, exam_ids):
                    self._search(Needles.in_text, text.value, f"{place}: {text.part}", str(text.exam_id))
            for kind, place, exam_id in OwnExams(published, self._evidence).leaks():
                self._note(kind, place, exam_id)

    def _read_films(self, most: int, suspects: Set[str]) -> None:
        state, root = self._workspace.state, self._workspace.store.root
        with state.given(source_id=self._headers):
            rows = state.records("FROM films SEMI JOIN given USING (source_id)")
        sources = {
            StoredFilm(root / row["shard"], row["shard_row"], 0, row["image_id"], row["exam_id"]): row["source_id"]
            for row in rows
        }
        masked = {row["image_id"] for row in rows if row["masks"]}
        chosen = [film for film, source_id in sources.items() if source_id in suspects]
        chosen += choose_films([film for film, source_id in sources.items() if source_id not in suspects], masked, most)
        for film, lines in read_films(self._workspace, chosen) if chosen else ():
            if isinstance(lines, Unusable):
                self._verdict.failed.add(sources[film])
                note_leak(self._verdict.leaks, _UNREAD, "a film that OCR could not read", film.exam_id)
                continue
            self._verdict.films_read += 1
            for line in lines:
                if self._search(Needles.in_film_text, line, "the pixels of a film", film.exam_id):
                    self._verdict.failed.add(sources[film])

    def _fail_unread(self) -> None:
        """A file whose header cannot be read has nothing to answer for, unless ingest stored something of it."""
        with self._workspace.state.given(source_id=self._unread):
            query = (
                "SELECT source_id FROM sources SEMI JOIN given USING (source_id) WHERE outcome IN ('kept', 'unchanged')"
            )
            for source_id in self._workspace.state.column(query):
                self._verdict.failed.add(source_id)
                note_leak(self._verdict.leaks, _UNREAD, "a header that the audit could not read")

    def _search(self, search: Search, text: str, place: str, exam_id: str) -> bool:
        kinds = search(self._evidence.needles, text)
        for kind in sorted(kinds):
            self._found.add((search, text))
            self._note(kind, place, exam_id)
        return bool(kinds)

    def _note(self, kind: Kind, place: str, exam_id: str) -> None:
        self._leaking_exams.add(exam_id)
        note_leak(self._verdict.leaks, kind.value, place, exam_id)

    def _blamed(self) -> Iterator[str]:
        """The files of the exams that leak, and those whose identifiers were found."""
        for source_id, header in self._headers.items():
            if self._keys[source_id].exam_id in self._leaking_exams:
                yield source_id
                continue
            needles = self._evidence_of(header).needles
            if any(search(needles, text) for search, text in self._found):
                yield source_id
