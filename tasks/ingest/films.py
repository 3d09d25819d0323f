"""Takes rendered films into shards and the state, each once."""

from dataclasses import asdict, dataclass
from typing import Any

from ..errors import Unusable
from ..privacy.pseudonyms import ExamKeys
from ..reasons import Outcome, Reason
from ..store.shards import add_shard
from ..store.workspace import Workspace
from .copies import Held, same_owner, same_pixels
from .ledger import Entry, Ledger
from .reading import Reading
from .sources import Kind
from .stamps import rendering_of

_GEOMETRY = (
    "original_width", "original_height", "spacing_x_mm", "spacing_y_mm", "scale_x", "scale_y", "offset_x", "offset_y",
    "voi",
)  # fmt: skip


@dataclass(repr=False)
class Arrival:
    entry: Entry
    image_id: str
    exam: ExamKeys
    reading: Reading
    view: str | None = None
    """From a table; a DICOM film has its own."""


class FilmIntake:
    def __init__(self, workspace: Workspace, ledger: Ledger, *, keep_pixels: bool) -> None:
        self._workspace = workspace
        self._ledger = ledger
        self._keep_pixels = keep_pixels
        self._rendering = rendering_of(workspace.settings)
        self._arrivals: list[Arrival] = []
        self.films = 0
        self.masked = 0

    @property
    def uncommitted(self) -> int:
        return len(self._arrivals)

    def add(self, arrival: Arrival) -> None:
        self._arrivals.append(arrival)

    def withdraw(self, entry: Entry, image_id: str) -> None:
        """Drop what this file gave before it was corrected to a patient who has opted out."""
        state = self._workspace.state
        if entry.previous and state.rows("FROM films WHERE (image_id, source_id) = (?, ?)", image_id, entry.source_id):
            with state.transaction():
                for table in ("films", "film_names", "predictions"):
                    state.delete(table, "image_id", [image_id])
                state.owe_purge()

    def save(self) -> None:
        """Call inside a transaction, before the ledger's commit."""
        if not self._arrivals:
            return
        state = self._workspace.state
        held = Held(self._workspace.store, self._stored_near_arrivals())
        names = []
        for arrival in self._arrivals:
            if stored_as := self._decide(arrival, held):
                names.append(self._names(arrival, stored_as))
        self._arrivals.clear()

        state.delete("films", "image_id", held.dropped)
        self._write(list(held.added.values()))
        state.insert("film_names", names)

    def _stored_near_arrivals(self) -> list[dict[str, Any]]:
        state, arrivals = self._workspace.state, self._arrivals
        with state.given(
            image=(arrival.image_id for arrival in arrivals),
            exam=(arrival.exam.exam_id for arrival in arrivals),
            source=(arrival.entry.source_id for arrival in arrivals),
        ):
            return state.records(
                "FROM films WHERE image_id IN (SELECT image FROM given) OR exam_id IN (SELECT exam FROM given) "
                "OR source_id IN (SELECT source FROM given)"
            )

    def _decide(self, arrival: Arrival, held: Held) -> str | None:
        """Account for a film. Return the ID that it is stored under, if any."""
        entry, namesake = arrival.entry, held.films.get(arrival.image_id)
        is_own = namesake is not None and namesake["source_id"] == entry.source_id
        if refusal := arrival.reading.refusal:
            # A damaged copy costs the store nothing. A change of settings that bars the film removes it.
            if is_own and (refusal.reason.outcome is Outcome.OUT_OF_COHORT or refusal.reason is Reason.UNSAFE_PIXELS):
                held.drop(arrival.image_id)
                self._workspace.state.delete("film_names", "image_id", [arrival.image_id])
            image_id = None if arrival.image_id in held.films else arrival.image_id
            self._ledger.refuse_file(entry, refusal, image_id=image_id, exam=arrival.exam)
            return None

        film = self._row(arrival)
        if namesake is None:
            if twin := held.twin_of(film):
                if twin["source_id"] != entry.source_id:
                    return self._refuse_copy(arrival, Reason.DUPLICATE, twin)
                # The same file, under a corrected header or row.
                held.drop(twin["image_id"])
                self._workspace.state.delete("film_names", "image_id", [twin["image_id"]])
        elif not _may_replace(film, namesake, entry.kind, is_own):
            is_same = same_owner(film, namesake) and (entry.kind is Kind.DICOM or same_pixels(film, namesake))
            return self._refuse_copy(arrival, Reason.DUPLICATE if is_same else Reason.CONFLICTING_FILM, namesake)
        elif all(film[column] == value for column, value in namesake.items() if column in film):
            self._ledger.close(entry, Outcome.UNCHANGED)
            return None

        held.add(film)
        self._ledger.take_in(arrival.image_id)
        self._ledger.close(entry, Outcome.KEPT)
        return arrival.image_id

    def _refuse_copy(self, arrival: Arrival, reason: Reason, stored: dict[str, Any]) -> str | None:
        self._ledger.refuse_file(arrival.entry, Unusable(reason), exam=arrival.exam)
        return stored["image_id"] if reason is Reason.DUPLICATE else None

    def _row(self, arrival: Arrival) -> dict[str, Any]:
        reading, key = arrival.reading, self._workspace.key
        assert reading.film is not None
        pixels = reading.film.pixels.tobytes()
        return (
            {
                "image_id": arrival.image_id,
                "source_id": arrival.entry.source_id,
                "pixels": pixels,
                "pixel_key": key.of_bytes("pixels", pixels),
                "view": arrival.view,
                "device_id": key.pseudonym("device", reading.device_identity)[:12] if reading.device_identity else None,
                "masks": [list(map(int, box)) for box in reading.masks],
                "rendering": self._rendering,
            }
            | {name: getattr(reading.film, name) for name in _GEOMETRY}
            | (asdict(reading.allowed) if reading.allowed else {})
            | arrival.exam.as_row()
        )

    def _names(self, arrival: Arrival, image_id: str) -> dict[str, Any]:
        pseudonyms, path = self._workspace.pseudonyms, arrival.entry.source.full_path
        names = pseudonyms.names_of_file(path)
        if uid := arrival.reading.sop_instance_uid:
            names.append(pseudonyms.named_image(uid))
        return {"image_id": image_id, "names": names, "folders": pseudonyms.folders_of_file(path)}

    def _write(self, films: list[dict[str, Any]]) -> None:
        if not films:
            return
        columns = ([film[name] for film in films] for name in ("image_id", "exam_id", "pixels"))
        shard = add_shard(self._workspace.store, *columns) if self._keep_pixels else ""
        for row, film in enumerate(films):
            film.update(shard=shard, shard_row=row, ingest_id=self._ledger.ingest_id)
        self._workspace.state.insert("films", films)
        self._workspace.state.insert("shards", [{"shard": shard, "films": len(films)}])
        self.films += len(films)
        self.masked += sum(bool(film["masks"]) for film in films)


def _may_replace(film: dict[str, Any], stored: dict[str, Any], kind: Kind, is_own: bool) -> bool:
    if stored["rendering"] != film["rendering"]:
        return is_own or same_owner(film, stored)
    # A picture has no UID: new pixels under an old name may be another patient's, whose row is yet to come.
    return is_own and (kind is Kind.DICOM or same_pixels(film, stored))
