"""One audit, from the export's identifiers to the report."""

import datetime as dt
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ..errors import CxrflowError, Unusable, without_identifiers
from ..ingest.request import check_exports
from ..pacs.inbox import Inbox
from ..progress import progress
from ..store.handouts import refuse_inside
from ..store.layout import Store
from ..store.workspace import Workspace, open_workspace
from .contents import Text, duckdb_texts, raw_texts, texts_of
from .exams import OwnExams
from .films import StoredFilm, choose_films, read_films, stored_films
from .gather import Evidence
from .needles import Kind
from .ordinary import Language
from .page import MOST_FILMS_SHOWN, Sheet, write_page
from .result import AuditResult, note_leak

_SHORTEST_LEGIBLE_TEXT = 4


def audit_store(
    store: Store,
    exports: Sequence[Path],
    *,
    also: Sequence[Path] = (),
    most_films: int | None = None,
    report: Path | None = None,
) -> AuditResult:
    """The inbox counts as an export. `also` names further places to search, such as logs."""
    check_exports(exports)
    if report:
        refuse_inside(store, report)
    with without_identifiers(), open_workspace(store) as workspace:
        evidence = Evidence(workspace, Language(workspace.settings))
        waiting = Inbox(workspace.private.folder).files()
        if not (exports or waiting):
            raise CxrflowError(
                "There is nothing to take identifiers from. Name an export, or fetch some days' files once more with "
                "`cxrflow pull --again` and audit before the next ingest."
            )
        evidence.gather([*exports, *waiting])
        if not evidence.needles.counts:
            raise CxrflowError("The export holds no identifier to search for. Name the export that was ingested.")
        audit = _Audit(workspace, evidence)
        audit.search_files([store.root, *also])
        audit.check_exams()
        sheets = audit.read_films(most_films)
        path = report or workspace.private.folder / "audits" / f"{dt.datetime.now(dt.UTC):%Y%m%dT%H%M%SZ}.html"
        result = audit.result
        result.report = str(path.absolute())
        named = {exam_id for leak in result.leaks for exam_id in leak.examples}
        workspace.private.remember_handout(path, named | {film.exam_id for sheet in sheets for film in sheet.films})
        write_page(path, result, sheets, audit.masks)
    return result


class _Audit:
    def __init__(self, workspace: Workspace, evidence: Evidence) -> None:
        self._workspace = workspace
        self._evidence = evidence
        self._needles = evidence.needles
        self.masks = dict(workspace.state.rows("SELECT image_id, masks FROM films WHERE len(masks) > 0"))
        self.result = AuditResult(
            export_files=evidence.files,
            unread_export_files=evidence.unread_files,
            identifiers={kind.value: count for kind, count in self._needles.counts.most_common()},
            too_common=self._needles.too_common,
            masked_films=len(self.masks),
        )

    def search_files(self, roots: Sequence[Path]) -> None:
        paths = [(root, path) for root in roots for path in _below(root)]
        for root, path in progress("Searching", paths, unit="files"):
            place = str(path.relative_to(root)) if path != root else path.name
            if kinds := self._needles.in_text(place) - {Kind.DATE}:
                place = "a file whose name is withheld"
                self._note(kinds, "the name of a file")
            if path.is_file() and not (path.is_symlink() and path.resolve().is_relative_to(root.resolve())):
                self.result.store_files += 1
                try:
                    self._search(place, self._texts_of(path))
                except Exception as error:
                    self.result.unsearched.append(f"{place} ({type(error).__name__})")

    def _texts_of(self, path: Path) -> Iterator[Text]:
        store = self._workspace.store
        if path.samefile(store.state_database):
            yield from duckdb_texts(self._workspace.state.db)
            yield from raw_texts(path)
        elif store.database.exists() and path.samefile(store.database):
            with store.read() as published:
                yield from duckdb_texts(published)
            yield from raw_texts(path)
        else:
            yield from texts_of(path)

    def _search(self, place: str, texts: Iterable[Text]) -> None:
        for text in texts:
            kinds = (self._needles.in_binary if text.is_binary else self._needles.in_text)(text.value)
            # Logs and runs carry the day on which they were made, which may well be the day of an exam.
            if text.exam_id is None:
                kinds.discard(Kind.DATE)
            self._note(kinds, f"{place}: {text.part}" if text.part else place, text.exam_id)

    def check_exams(self) -> None:
        with self._workspace.store.read() as published:
            exams = OwnExams(published, self._evidence)
        self.result.dates_checked = exams.dates_checked
        for kind, place, exam_id in exams.leaks():
            self._note({kind}, place, exam_id)

    def read_films(self, most: int | None) -> list[Sheet]:
        films = stored_films(self._workspace)
        leaking: list[StoredFilm] = []
        legible: list[StoredFilm] = []
        for film, lines in read_films(self._workspace, choose_films(films, set(self.masks), most)):
            if isinstance(lines, Unusable):
                self.result.unsearched.append(f"film {film.image_id}")
                continue
            self.result.films_read += 1
            if kinds := set().union(*map(self._needles.in_film_text, lines)):
                self._note(kinds, "the pixels of a film", film.exam_id)
                leaking.append(film)
            elif any(sum(map(str.isalnum, line)) >= _SHORTEST_LEGIBLE_TEXT for line in lines):
                legible.append(film)
        self.result.films = len(films)
        self.result.films_with_other_text = [film.image_id for film in legible]
        masked = [film for film in films if film.image_id in self.masks]
        titles = ("Films that show an identifier", "Films with other legible text", "Masked films")
        return [
            Sheet(title, len(group), group[:MOST_FILMS_SHOWN])
            for title, group in zip(titles, (leaking, legible, masked), strict=True)
        ]

    def _note(self, kinds: Iterable[Kind], place: str, exam_id: str | None = None) -> None:
        for kind in sorted(kinds):
            note_leak(self.result.leaks, kind.value, place, exam_id)


def _below(root: Path) -> list[Path]:
    if not root.is_dir():
        return [root]
    walked = os.walk(root, followlinks=True)
    return sorted(Path(folder, name) for folder, folders, files in walked for name in folders + files)
