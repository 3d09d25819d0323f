"""Fine-grained labels as reviewers read and write them."""

import difflib
import re
from collections.abc import Iterable, Mapping

import duckdb

from ..prediction.phrases import implies, phrases

Labels = dict[str, bool]
"""Each label that an exam has, and whether it is uncertain."""

NONE = "none"
_UNCERTAIN = re.compile(r"\s*(\(uncertain\)|\?)\s*$", re.IGNORECASE)


class BadCell(Exception):
    """Says what is wrong with a cell without quoting it: a reviewer may have typed a name."""


class Vocabulary:
    def __init__(self, labels: Iterable[str]) -> None:
        self.phrases = phrases(labels)
        self._by_spelling = {_plain(name): label for label, text in self.phrases.items() for name in (label, text)}
        self.broader = {
            label: {other for other in self.phrases if other != label and implies(label, other)}
            for label in self.phrases
        }

    @classmethod
    def of(cls, database: duckdb.DuckDBPyConnection) -> "Vocabulary":
        return cls(label for (label,) in database.sql("SELECT label FROM label_catalogue ORDER BY label_id").fetchall())

    def with_implied(self, labels: Mapping[str, bool]) -> Labels:
        """A label that any certain one implies is certain."""
        result: Labels = {}
        for label, uncertain in labels.items():
            for implied in (label, *self.broader[label]):
                result[implied] = result.get(implied, True) and uncertain
        return result

    def without_implied(self, labels: Mapping[str, bool]) -> Labels:
        """The fewest from which `with_implied` gives them all back."""
        implied = {(other, uncertain) for label, uncertain in labels.items() for other in self.broader[label]}
        return {label: uncertain for label, uncertain in labels.items() if (label, uncertain) not in implied}

    def write(self, labels: Mapping[str, bool]) -> str:
        shown = self.without_implied(labels).items()
        return "; ".join(sorted(self.phrases[label] + " (uncertain)" * uncertain for label, uncertain in shown)) or NONE

    def read(self, cell: str) -> Labels:
        labels: Labels = {}
        for number, entry in enumerate(entries(cell), 1):
            # A phrase may hold a comma, so commas part labels only where the whole is none.
            for part in [entry] if self.find(_UNCERTAIN.sub("", entry)) else filter(str.strip, entry.split(",")):
                name = _UNCERTAIN.sub("", part)
                if not (label := self.find(name)):
                    raise BadCell(f"entry {number} is not a label{self.suggestion(name)}")
                labels[label] = labels.get(label, True) and name != part
        return labels

    def find(self, name: str) -> str | None:
        return self._by_spelling.get(_plain(name))

    def suggestion(self, name: str) -> str:
        close = difflib.get_close_matches(_plain(name), self._by_spelling, 1)
        return f'; the nearest is "{self.phrases[self._by_spelling[close[0]]]}"' if close else ""


def entries(cell: str) -> list[str]:
    parts = (" ".join(part.split()).rstrip(".") for part in re.split(r"[;\r\n]", cell))
    return [part for part in parts if part.casefold() not in ("", "-", NONE)]


def _plain(name: str) -> str:
    """Also makes oedema edema."""
    return "".join(filter(str.isalnum, name.casefold())).replace("oe", "e")
