"""What an ingest does with each exam's identifiers: pseudonyms, traces for the scrubber, and the opt-out list."""

import hashlib
from array import array
from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from ..privacy.pseudonyms import ExamKeys
from ..privacy.text.version import SCRUBBING_VERSION
from ..records import Exam
from ..store.workspace import Workspace
from .ledger import Ledger

if TYPE_CHECKING:
    from ..privacy.text.scrubber import Scrubber


def owners_of(keys: ExamKeys) -> tuple[str | None, str | None]:
    """What the opt-out list may name an exam by: its patient if it names one, as an accession may be mistyped."""
    return (keys.patient_id, keys.number_key) if keys.patient_id else (keys.exam_id, keys.study_key)


class Identities:
    def __init__(self, workspace: Workspace, ledger: Ledger) -> None:
        self._workspace = workspace
        self._ledger = ledger
        self._opted_out = workspace.private.opted_out()

    @cached_property
    def _scrubber(self) -> "Scrubber":
        from ..labels.rulebook import site_words
        from ..privacy.text.scrubber import Scrubber

        workspace = self._workspace
        keep = {*workspace.settings.privacy.keep_words, *site_words(workspace.settings.labels.site_rules)}
        return Scrubber(workspace.key, keep, workspace.private.phrases_to_remove())

    def has_opted_out(self, keys: ExamKeys) -> bool:
        if self._opted_out.isdisjoint(owners_of(keys)):
            return False
        # So that a report of this exam which names no patient stays out too, or is erased.
        if new := {keys.exam_id, keys.study_key or keys.exam_id} - self._opted_out:
            self._workspace.private.opt_out(new)
            self._opted_out |= new
        return True

    def learn(self, exam: Exam, keys: ExamKeys) -> None:
        traces = self._scrubber.traces(exam)
        for subject in filter(None, (keys.exam_id, keys.study_key)):
            self._ledger.learn(subject, traces)
        if keys.number_key:
            self._ledger.learn(keys.number_key, self._scrubber.traces(Exam(patient=exam.patient)))

    def scrub(self, text: str, subjects: Iterable[str], scrubbed_with: str = "") -> tuple[str, str]:
        """Return the text and a hash of the rules and traces used. With the same as before, nothing is done."""
        traces = self._workspace.private.traces(subjects)
        digest = hashlib.blake2b(array("q", [SCRUBBING_VERSION, *sorted(traces)]).tobytes(), digest_size=8).hexdigest()
        return (text if digest == scrubbed_with else self._scrubber.scrub(text, traces)), digest
