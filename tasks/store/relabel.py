"""Labels the stored reports with today's rules, all of them or none."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ...sql import script
from ..atomic import PARTIAL_SUFFIX
from ..errors import CxrflowError, without_identifiers
from ..labels.labeler import Labeler
from ..labels.rulebook import site_words
from ..privacy.key import Key
from ..privacy.text.scrubber import Scrubber
from ..settings import load_settings
from .label_changes import Change, list_changes
from .labelling import label_reports
from .layout import Store, sql_text
from .publish import publish
from .state import State
from .workspace import open_state


@dataclass(frozen=True)
class Relabelling:
    dry_run: bool
    rules_version: str
    reports: int
    relabelled: int
    """Reports that other rules had labelled. The rest already have today's labels."""
    changed: int
    """Reports whose class, groups or labels are different now."""
    changes: list[Change]
    scrubbed_words: list[str]
    """Words of the site's rules that ingest took for names, and removed, until those rules were adopted."""


def relabel(store: Store, *, dry_run: bool = False, site_rules: Path | None = None, examples: int = 2) -> Relabelling:
    """`site_rules` is a draft to preview in place of the store's own file."""
    if site_rules and not dry_run:
        raise CxrflowError(
            "--rules only previews a draft, so it needs --dry-run. To adopt the file, name it as `site_rules` under "
            f"[labels] in {store.settings_file}, where the nightly ingest finds it too."
        )
    with without_identifiers(), open_state(store) as state:
        settings = load_settings(store)
        labeler = Labeler(settings.labels.model_copy(update={"site_rules": site_rules} if site_rules else {}))
        with _labelled_aside(store, state, labeler) as relabelled:
            state.db.execute(script("relabel_changes"))
            result = Relabelling(
                dry_run,
                labeler.version,
                state.value("SELECT count(text) FROM reports"),
                relabelled,
                state.value("SELECT count(DISTINCT exam_id) FROM label_changes"),
                list_changes(state, labeler, examples),
                _unknown_words(site_words(labeler.settings.site_rules), settings.privacy.keep_words),
            )
            if not dry_run:
                with state.transaction():
                    state.db.execute(script("relabel_adopt"))
        if not dry_run:
            publish(store, state)
        return result


def _unknown_words(words: set[str], keep: Iterable[str]) -> list[str]:
    if not words:
        return []
    scrubber = Scrubber(Key(b""), keep)  # The key matters only for a patient's known identifiers.
    return sorted(word for word in words if scrubber.scrub(sentence := f"There is a {word} here.") != sentence)


@contextmanager
def _labelled_aside(store: Store, state: State, labeler: Labeler) -> Iterator[int]:
    """Attach a database `relabelled` with the outdated reports, newly labelled. Yield how many they are.

    The state is untouched meanwhile, and the store's next writer removes the file of a run that was killed.
    """
    path = store.state / f".relabelled.{os.getpid()}{PARTIAL_SUFFIX}"
    own = state.current_database
    state.db.execute(f"ATTACH {sql_text(path)} AS relabelled")
    try:
        with state.using("relabelled"):
            for table in ("reports", "findings", "label_catalogue"):
                state.db.execute(f"CREATE TABLE {table} AS FROM {own}.main.{table} LIMIT 0")
            state.db.execute(
                f"INSERT INTO reports BY NAME SELECT exam_id, basis, text, status FROM {own}.main.reports "
                "WHERE text NOT NULL AND rules_version IS DISTINCT FROM ?",
                [labeler.version],
            )
            count = label_reports(state, labeler)
        yield count
    finally:
        state.db.execute("DETACH relabelled")
        path.unlink()
