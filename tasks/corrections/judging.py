"""Turns a checked row into a review whose class, labels, groups and boxes agree with each other.

What a reviewer changed outranks what they left alone. Where two of their own changes disagree, the row is refused.
"""

from dataclasses import dataclass
from typing import Any

from ..labels.classes import Classifier
from ..labels.results import LESION, NORMAL, UNCLASSIFIED
from ..labels.rulebook import Rulebook
from ..prediction.phrases import finest
from .exams import Box, Exam
from .reading import Answer, BadRow
from .vocabulary import BadCell, Labels, Vocabulary

_NORMAL_LABEL = "normal_anatomy"
_NODULES = ("mass_nodule", "multiple_masses_nodules")
_LESION_LABELS = (*_NODULES, "malignancy", "opacity|nodular", "opacity|round")


@dataclass(frozen=True, repr=False)
class Verdict:
    review: dict[str, Any] | None
    """A row of the state's `reviews`, unless only boxes were answered."""
    labels: Labels
    boxes: dict[str, list[Box]]
    """By film, in its original pixels."""


class Judge:
    def __init__(self, vocabulary: Vocabulary, rules: Rulebook) -> None:
        self._vocabulary, self._rules, self._classifier = vocabulary, rules, Classifier(rules)
        harmless = {_NORMAL_LABEL, *(name for name, core in rules.cores.items() if core.type == "technical")}
        self._abnormal = {label for label in vocabulary.phrases if _core(label) not in harmless}

    def verdict(self, answer: Answer) -> Verdict:
        exam = answer.exam
        report_class = answer.report_class or exam.report_class
        boxes = self._boxes(answer, report_class)
        if not (answer.report_class or answer.labels is not None or answer.added or answer.removed):
            return Verdict(None, exam.labels, boxes)
        if exam.report is None or report_class is None:
            raise BadRow(answer.row, "class", "this exam has no report yet, so only its boxes can be corrected")
        labels = self._labels(answer, report_class)
        all_labels = answer.labels is not None or exam.all_labels_reviewed
        answered = set(self._vocabulary.phrases) if all_labels else self._answered(answer, report_class, labels)
        absent = answered - labels.keys()
        review = {
            "exam_id": exam.exam_id,
            "sample": answer.sample,
            "class": report_class,
            "groups": self._groups(exam, report_class, labels) if answered - {_NORMAL_LABEL} else None,
            "all_labels": all_labels,
            "present": sorted(label for label in answered & labels.keys() if not labels[label]),
            "uncertain": sorted(label for label in answered & labels.keys() if labels[label]),
            "absent": sorted(label for label in absent if absent.isdisjoint(self._vocabulary.broader[label])),
        }
        return Verdict(review, labels, boxes)

    def _labels(self, answer: Answer, report_class: str) -> Labels:
        vocabulary, class_edited = self._vocabulary, _is_class_edited(answer)
        gone = set(answer.removed)
        if class_edited:
            gone.add(_NORMAL_LABEL)
        if class_edited and not answer.labels_edited and report_class != LESION:
            gone.update(self._abnormal if report_class == NORMAL else _NODULES)
        given = vocabulary.without_implied(answer.exam.labels) if answer.labels is None else answer.labels
        kept = {label: doubt for label, doubt in given.items() if gone.isdisjoint({label, *vocabulary.broader[label]})}
        labels = vocabulary.with_implied(kept | answer.added)
        if not labels.keys().isdisjoint(answer.removed):
            raise BadRow(answer.row, "remove_label", "add_label adds the same label, or a finer one")
        if answer.labels_edited or answer.added or answer.removed:
            self._check_against_class(answer, report_class, labels)
        if report_class == NORMAL:
            implied = _NORMAL_LABEL
        elif report_class == LESION and class_edited and labels.keys().isdisjoint(_LESION_LABELS):
            implied = _NODULES[0]
        else:
            return labels
        return labels | {implied: False} if implied in vocabulary.phrases else labels

    def _check_against_class(self, answer: Answer, report_class: str, labels: Labels) -> None:
        exam, class_edited = answer.exam, _is_class_edited(answer)
        added = labels.keys() - exam.labels.keys()
        new = labels.keys() if class_edited else added
        # An exam may be made unclassified to keep it out of training, whatever labels it has.
        abnormal = sorted(self._abnormal & (new if report_class == NORMAL else added))
        problem = None
        if report_class in (NORMAL, UNCLASSIFIED) and abnormal:
            problem = f'"{self._vocabulary.phrases[abnormal[0]]}" is among the labels'
        elif report_class != LESION and not set(_NODULES).isdisjoint(new):
            problem = "a mass or nodule is among the labels"
        elif report_class != NORMAL and _NORMAL_LABEL in new:
            problem = "the labels call the exam normal"
        elif report_class == LESION and not class_edited and labels.keys().isdisjoint(_LESION_LABELS):
            problem = None if exam.labels.keys().isdisjoint(_LESION_LABELS) else "no label names a lesion any more"
        if problem:
            raise BadRow(answer.row, "class", f"it is {report_class}, but {problem}; change one of them")

    def _answered(self, answer: Answer, report_class: str, labels: Labels) -> set[str]:
        """The labels that a row without the whole list speaks for. The rest stay the labeler's."""
        before = answer.exam.labels
        answered = {label for label in (*before, *labels) if before.get(label) != labels.get(label)}
        answered |= {*answer.added, *answer.removed, *answer.exam.corrected_labels}
        answered |= self._abnormal if report_class == NORMAL else {_NORMAL_LABEL} & self._vocabulary.phrases.keys()
        return answered.union(*(self._vocabulary.broader[label] for label in answered & labels.keys()))

    def _groups(self, exam: Exam, report_class: str, labels: Labels) -> list[str]:
        """Those of the report's findings that the reviewer let stand, and of the labels that they added."""
        if report_class == NORMAL:
            return []
        if labels.keys() == exam.labels.keys():
            return exam.groups or []
        denied = self._vocabulary.phrases.keys() - labels.keys()
        findings = [
            (concept, core, character)
            for concept, core, character in exam.findings
            if concept in self._rules.concepts and denied.isdisjoint((core, f"{core}|{concept}", f"{core}|{character}"))
        ]
        groups = {group for finding in findings for group in self._classifier.groups(*finding)}
        explained = {core for _, core, _ in findings}
        added = (label for label in finest(labels) if _core(label) not in explained)
        return sorted(groups.union(*map(self._groups_of, added)))

    def _groups_of(self, label: str) -> list[str]:
        core, *details = label.split("|")
        if core not in self._rules.cores:
            return []
        if concepts := [name for name in (*details[:1], core) if name in self._rules.concepts]:
            return self._classifier.groups(concepts[0], core, details[-1] if details else None)
        return self._rules.cores[core].groups

    def _boxes(self, answer: Answer, report_class: str | None) -> dict[str, list[Box]]:
        exam, film, row = answer.exam, answer.film, answer.row
        if answer.boxes_edited and answer.boxes and report_class not in (LESION, None):
            raise BadRow(row, "class", f"it is {report_class}, but a box marks a lesion; change one of them")
        # The store may call it a lesion by now, with another reviewer's boxes, though this row did not.
        if report_class != LESION and (_is_class_edited(answer) or exam.report_class == LESION):
            return {image_id: [] for image_id, own in exam.films.items() if own.boxes}
        # That a lesion has no box yet is nothing to hold against one that arrives later.
        if answer.boxes is None or not (answer.boxes_edited or (answer.boxes and report_class == LESION)):
            return {}
        if not film:
            problem = "name the film in image_id" if exam.films else "this exam has no film"
            raise BadRow(row, "boxes", problem)
        try:
            return {film.image_id: film.in_original_pixels(answer.boxes)}
        except BadCell as problem:
            raise BadRow(row, "boxes", problem) from None


def _is_class_edited(answer: Answer) -> bool:
    return answer.report_class not in (None, answer.shown_class)


def _core(label: str) -> str:
    return label.partition("|")[0]
