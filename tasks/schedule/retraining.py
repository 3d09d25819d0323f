"""Whether the store has gained enough labelled films to retrain."""

from ..store.layout import Store
from .notes import read_note, write_note


def labelled_films(store: Store) -> int:
    with store.read() as database:
        query = "SELECT count(*) FROM images JOIN exam_labels USING (exam_id) WHERE class <> 'unclassified'"
        return database.execute(query).fetchall()[0][0]


def new_labelled_films(store: Store) -> int:
    """Since the start of the last retraining that ended well."""
    return max(labelled_films(store) - read_note(store, "trained").get("labelled_films", 0), 0)


def note_trained(store: Store, films: int) -> None:
    write_note(store, "trained", {"labelled_films": films})


def waiting_since(store: Store) -> float | None:
    """When the retraining was due that no worker has taken yet."""
    return read_note(store, "waiting").get("since")


def note_waiting(store: Store, since: float | None) -> None:
    if since != waiting_since(store):
        write_note(store, "waiting", {"since": since})
