"""Which models are due for retraining, and how it went for each."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from ..store.layout import Store
from ..training.errors import NotEnoughData
from ..training.results import TrainingResult
from .journal import safe_text
from .notes import read_note, write_note
from .served import schedule_settings


@dataclass
class Retraining:
    results: list[TrainingResult] = field(default_factory=list)
    left_out: list[str] = field(default_factory=list)
    """Why, for each model that the store has too little data for."""
    failed: list[str] = field(default_factory=list)


def labelled_films(store: Store) -> int:
    with store.read() as database:
        query = "SELECT count(*) FROM images JOIN exam_labels USING (exam_id) WHERE class <> 'unclassified'"
        return database.execute(query).fetchall()[0][0]


def new_labelled_films(store: Store, models: Iterable[str]) -> dict[str, int]:
    """For each model, since its last retraining. One that fails must not have the others trained again every night."""
    films, then = labelled_films(store), read_note(store, "trained")
    return {model: max(films - then.get(model, 0), 0) for model in models}


def retrain(
    store: Store, train: Callable[[str], TrainingResult], models: Sequence[str] | None, only_if_due: bool
) -> Retraining:
    """A model that fails stays due. One that lacks data waits for more films, like one that was trained."""
    settings, films, done = schedule_settings(store), labelled_films(store), Retraining()
    for model, gained in new_labelled_films(store, models or settings.models).items():
        if only_if_due and gained < settings.retrain_after:
            continue
        try:
            done.results.append(train(model))
        except NotEnoughData as error:
            done.left_out.append(f"{model}: {error}")
        except Exception as error:
            done.failed.append(f"{model}: {safe_text(error)}")
            continue
        write_note(store, "trained", read_note(store, "trained") | {model: films})
    return done


def waiting_since(store: Store) -> float | None:
    """When the retraining was due that no worker has taken yet."""
    return read_note(store, "waiting").get("since")


def note_waiting(store: Store, since: float | None) -> None:
    if since != waiting_since(store):
        write_note(store, "waiting", {"since": since})
