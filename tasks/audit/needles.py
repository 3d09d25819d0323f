"""An export's identifiers, indexed so that any text can be searched for all of them at once."""

import datetime as dt
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from enum import StrEnum
from itertools import permutations

from rapidfuzz import fuzz, process

_SHORTEST_WORD = 3
_SHORTEST_CODE = 5
# Shorter strings turn up by chance in binary files, and inside the words that OCR runs together.
_SHORTEST_IN_NOISE = 9
_SHORTEST_ON_FILM = 6
_LONGEST_PHRASE = 16
_LEAST_SIMILARITY = 85
_TITLES = ("dr", "mr", "mrs", "ms", "miss", "prof")
_WORD = re.compile(r"[^\W_]+")
# Decimals, and any gap between numbers that an ID or a date is not written with, as in a list or a clock.
_NO_PART_OF_AN_ID = re.compile(r"(?<![\w.])\d{1,3}\.\d+(?![.\w])|(?<=\d)(?![ ./()-]{1,3}\d|, \d)\W+(?=\d)")
_PREFIXED_NUMBER = re.compile(r"[a-z]{1,4}(\d+)")
_MISS_AS_A_VERB = re.compile(r"\b(?:can|could|may|might|not|will|would) miss\b", re.IGNORECASE)

WordTest = Callable[[str], bool]


class Kind(StrEnum):
    NAME = "name"
    NUMBER = "number"
    UID = "UID"
    CONTACT = "address or phone"
    INSTITUTION = "institution"
    DATE = "date"


def words_of(text: str) -> list[str]:
    """In lower case, without accents or apostrophes."""
    if not text.isascii():
        text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return _WORD.findall(text.casefold().replace("'", "").replace("’", ""))


class Needles:
    """Holds each identifier with its words run together, so that spacing and punctuation cannot hide it."""

    def __init__(self, is_ordinary: WordTest, is_clinical: WordTest = lambda _word: False) -> None:
        self._is_ordinary, self._is_clinical = is_ordinary, is_clinical
        self._kinds: dict[str, Kind] = {}
        self._longest_by_start: dict[str, int] = {}
        self._names: set[str] = set()
        self._added: set[int] = set()
        self.counts: Counter[Kind] = Counter()
        self.too_common = 0
        """Names that are everyday words, and short codes. The names are still sought beside a title or each other."""

    def add(self, kind: Kind, value: str) -> None:
        words = words_of(value)[:_LONGEST_PHRASE]
        if not words or (seen := hash((kind, *words))) in self._added:
            return
        self._added.add(seen)
        self.counts[kind] += 1
        if len(words) > 1 and all(map(self._is_clinical, words)) and words[0] not in _TITLES:
            # A referrer is often a department, such as "Chest^Clinic", which any report may mention.
            self.too_common += 1
        elif kind is Kind.NAME:
            # "Dr XXXX" is what an earlier de-identification left in place of a name.
            self._add_name([word for word in words if len(word) > 1 and word not in _TITLES and word.strip("x")])
        elif len("".join(words)) < _SHORTEST_CODE or (len(words) == 1 and self._is_ordinary(words[0])):
            self.too_common += 1
        else:
            self._index(kind, words)

    def add_date(self, day: dt.date) -> None:
        if (seen := hash(day)) in self._added:
            return
        self._added.add(seen)
        self.counts[Kind.DATE] += 1
        for date in (str(day.day), f"{day:%d}"):
            for month in (str(day.month), f"{day:%m}", f"{day:%b}".lower(), f"{day:%B}".lower()):
                for words in ([date, month, str(day.year)], [month, date, str(day.year)], [str(day.year), month, date]):
                    self._index(Kind.DATE, words)

    def _add_name(self, parts: list[str]) -> None:
        for part in parts:
            if len(part) >= _SHORTEST_WORD and part.isalpha() and not self._is_ordinary(part):
                self._index(Kind.NAME, [part])
                self._names.add(part)
            else:
                self.too_common += 1
                for title in _TITLES:
                    self._index(Kind.NAME, [title, part])
        for pair in permutations(parts[:4], 2):
            self._index(Kind.NAME, list(pair))

    def _index(self, kind: Kind, words: list[str]) -> None:
        joined = "".join(words)
        self._kinds.setdefault(joined, kind)
        for start in {words[0][:2], joined[:2]}:
            self._longest_by_start[start] = max(len(joined), self._longest_by_start.get(start, 0))

    def in_text(self, text: str) -> set[Kind]:
        return {self._kinds[found] for found in self._matches(text)}

    def in_binary(self, text: str) -> set[Kind]:
        """For the printable runs of a binary file."""
        return {self._kinds[found] for found in self._matches(text) if len(found) >= _SHORTEST_IN_NOISE}

    def in_film_text(self, line: str) -> set[Kind]:
        """For a line that OCR has read, where spaces may be lost and a letter wrong."""
        words = words_of(line)
        joined = "".join(words)
        pieces = (
            joined[start:end]
            for start in range(len(joined))
            for end in range(start + _SHORTEST_ON_FILM, len(joined) + 1)
        )
        kinds = self.in_text(line) | {self._kinds[piece] for piece in pieces if piece in self._kinds}
        for word in words:
            if len(word) >= _SHORTEST_ON_FILM and not self._is_ordinary(word):
                similar = process.extractOne(word, self._names, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY)
                kinds |= {Kind.NAME} if similar else set()
        return kinds

    def _matches(self, text: str) -> Iterator[str]:
        words = words_of(_NO_PART_OF_AN_ID.sub(" x ", _MISS_AS_A_VERB.sub("x", text)))
        for start, word in enumerate(words):
            if (prefixed := _PREFIXED_NUMBER.fullmatch(word)) and prefixed[1] in self._kinds:
                yield prefixed[1]
            longest = self._longest_by_start.get(word[:2], 0)
            joined = ""
            for following in words[start : start + _LONGEST_PHRASE]:
                joined += following
                if len(joined) > longest:
                    break
                # Everyday words may spell a single name by chance, as "to the" does "Tothe".
                if joined in self._kinds and (joined == word or joined not in self._names):
                    yield joined
