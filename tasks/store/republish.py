"""Publishes after a change to the state that no ingest made, even if the command that made it was killed."""

from ..settings import load_settings
from .labelling import label_new_reports
from .layout import Store
from .publish import publish
from .state import State

_OWED = "publication owed"


def owe_publication(state: State) -> None:
    """Call in the transaction of the change."""
    state.set_note(_OWED, "yes")


def publish_if_owed(store: Store, state: State) -> None:
    if state.note(_OWED):
        label_new_reports(state, load_settings(store).labels)  # A killed ingest may have left some.
        publish(store, state)
        state.set_note(_OWED, None)
