"""What a word is, out of context: a report's word, an English one, somebody's name, or none that we know."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

from .lists import CLINICAL, PEOPLE, PLACES, dictionary, fold
from .patterns import Rule
from .spelling import Spelling, stems

_LONGEST_WORD = 45
_LONGEST_ACRONYM = 5
_COUNTABLE = CLINICAL["terms"] | CLINICAL["exact_terms"]
_VOWEL = re.compile("[aeiouy]")
_LETTERS = re.compile(r"[^\W\d_]{3,}")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z].)")


class Sense(Enum):
    GRAMMAR = auto()
    ROLE = auto()
    CLINICAL = auto()
    MEDICAL = auto()
    """In the wider language of medicine."""
    ORDINARY = auto()
    GUESSED = auto()
    """In no list, but spelt like a clinical word."""
    ACRONYM = auto()
    """In no list, and short."""
    NAMELIKE = auto()
    """An everyday word that in a report is more often a name: Baker, Hill."""
    STRANGE = auto()
    LETTER = auto()
    NUMBER = auto()
    PLACEHOLDER = auto()


CORE = (Sense.GRAMMAR, Sense.ROLE, Sense.CLINICAL)
MARKS = (Sense.LETTER, Sense.NUMBER, Sense.PLACEHOLDER)
SUSPECT = (Sense.NAMELIKE, Sense.STRANGE)


class Renown(IntEnum):
    """How well a word is known as a name."""

    NONE = 0
    RARE = 1
    COMMON = 2


class Case(Enum):
    LOWER = auto()
    TITLE = auto()
    UPPER = auto()


@dataclass(slots=True, eq=False, repr=False)
class Word:
    text: str
    form: str
    sense: Sense
    case: Case = Case.LOWER
    renown: Renown = Renown.NONE
    given: bool = False
    """Known as a given name."""
    eponym: bool = False
    rules: tuple[Rule, ...] = ()
    """The patterns that may start here."""
    is_cue: bool = False
    """May say where a name stands."""
    hints_name: bool = False
    hints_place: bool = False

    @property
    def is_common_name(self) -> bool:
        return self.renown is Renown.COMMON

    @property
    def is_surname(self) -> bool:
        """Whether it is one often enough for a given name or an initial to make it so."""
        return self.is_common_name or self.form in PEOPLE["things_in_names"] or self.form in CLINICAL["eponyms"]

    @property
    def has_capital(self) -> bool:
        return self.case is not Case.LOWER

    @property
    def is_needed(self) -> bool:
        """Whether a report could lose meaning with it."""
        return self.sense in CORE or self.sense is Sense.MEDICAL


class Vocabulary:
    def __init__(self, keep: Iterable[str] = ()) -> None:
        self._lists = dictionary()
        kept = {fold(word) for phrase in keep for word in re.findall(r"[\w'’]+", phrase)}
        self._clinical = CLINICAL["findings"] | CLINICAL["terms"] | CLINICAL["eponyms"] | (kept - {""})
        self._kept = kept
        self._spelling = Spelling(self._clinical)

    def describe(self, text: str) -> Word:
        form = fold(text)
        case = Case.UPPER if text.isupper() else Case.LOWER if text[0].islower() else Case.TITLE
        if not form.isalpha():
            hides_name = form not in self._kept and any(map(self._is_hidden_name, _LETTERS.findall(text)))
            return Word(text, form, Sense.STRANGE if hides_name else Sense.NUMBER, case)
        if len(form) == 1 and text.upper() != text.lower():
            return Word(text, form, Sense.LETTER, case)
        word = Word(text, form, Sense.STRANGE, case, eponym=self._is_eponym(form))
        if self._is_foreign(word):
            word.renown, word.given = self._renown(form), form in self._lists["given_names"]
        elif sense := self._core_sense(form):
            word.sense, word.given = sense, form in PEOPLE["given_names"]
            if word.given or form in PEOPLE["surnames"]:
                word.renown = Renown.COMMON
            elif form in CLINICAL["eponyms"] or form in PEOPLE["things_in_names"]:
                word.renown = Renown.RARE
            elif sense is not Sense.GRAMMAR:
                word.renown = min(self._renown(form), Renown.RARE)
            if self._is_abbreviation_as_name(word):
                word.sense = Sense.NAMELIKE
        else:
            word.given = form in PEOPLE["given_names"] or form in self._lists["given_names"]
            word.renown = self._renown(form)
            word.sense = self._other_sense(word)
        return word

    def _is_foreign(self, word: Word) -> bool:
        """An accent makes "Över" another word than "over", but "œdema" is still oedema."""
        is_short = len(word.form) <= _LONGEST_ACRONYM and not word.text.isascii() and word.text.isalpha()
        return is_short and word.form not in CLINICAL["terms"] and word.form not in self._kept and "µ" not in word.text

    def _is_hidden_name(self, letters: str) -> bool:
        """Of the letters in a word such as "jsmith2"."""
        word = self.describe(letters) if fold(letters).isalpha() else None
        return word is not None and word.sense in SUSPECT and (len(letters) > 3 or word.is_common_name)

    def _is_abbreviation_as_name(self, word: Word) -> bool:
        """ALI is an injury, and Ali a person."""
        is_term = word.form in CLINICAL["abbreviations"] or word.form in CLINICAL["terms"]
        return is_term and word.case is Case.TITLE and word.is_common_name and word.form not in self._kept

    def _is_eponym(self, form: str) -> bool:
        names = {form, form.removesuffix("s")}
        return not (names.isdisjoint(CLINICAL["eponym_names"]) and names.isdisjoint(self._lists["eponyms"]))

    def _renown(self, form: str) -> Renown:
        for names in (PEOPLE["surnames"], PEOPLE["given_names"], PLACES["towns"], self._lists["given_names"]):
            if form in names:
                return Renown.COMMON
        if form in self._lists["common_surnames"]:
            return Renown.COMMON
        return Renown.RARE if form in self._lists["other_names"] else Renown.NONE

    def _is_listed(self, form: str) -> bool:
        return form in self._lists["everyday"] or form in self._lists["medical"] or form in self._lists["rare"]

    def _core_sense(self, form: str) -> Sense | None:
        # Published reports write XXXX where they were scrubbed before.
        if form in CLINICAL["grammar"] or not form.strip("x") or form.startswith("xxxx"):
            return Sense.GRAMMAR
        if form in CLINICAL["roles"] or form in PEOPLE["titles"] or form in PEOPLE["credentials"]:
            return Sense.ROLE
        if form in self._clinical or form in CLINICAL["abbreviations"] or form in CLINICAL["exact_terms"]:
            return Sense.CLINICAL
        if len(form) > _LONGEST_ACRONYM + 1 and form.removesuffix("s") in _COUNTABLE and not self._renown(form):
            return Sense.CLINICAL
        if self._is_listed(form) and self._renown(form) is not Renown.COMMON:
            if form.removesuffix("s") in CLINICAL["roles"]:
                return Sense.ROLE
            if not self._clinical.isdisjoint(stems(form)):
                return Sense.CLINICAL
        return None

    def _other_sense(self, word: Word) -> Sense:
        form = word.form
        if form in self._lists["medical"] and not word.is_common_name:
            return Sense.MEDICAL
        if form in self._lists["everyday"] or form in self._lists["medical"]:
            return Sense.NAMELIKE if word.is_common_name or (word.renown and word.has_capital) else Sense.ORDINARY
        if word.renown:
            return Sense.STRANGE
        if form in self._lists["rare"]:
            return Sense.ORDINARY
        if not word.text.isascii() or len(form) > _LONGEST_WORD or self._runs_into_name(word.text):
            return Sense.STRANGE
        if len(form) <= _LONGEST_ACRONYM and (word.text.removesuffix("s").isupper() or not _VOWEL.search(form)):
            return Sense.ACRONYM
        if form.removesuffix("s") in CLINICAL["abbreviations"] and word.case is Case.LOWER and len(form) > 3:
            return Sense.ACRONYM
        if self._is_brand(word.text):
            return Sense.GUESSED
        is_short_name = word.case is Case.TITLE and len(form) <= _LONGEST_ACRONYM
        return Sense.GUESSED if not is_short_name and self._spelling.is_clinical(form) else Sense.STRANGE

    def _runs_into_name(self, text: str) -> bool:
        """As in "DrLong" and "effusionSmith"."""
        parts = [self.describe(part) for part in _HUMP.split(text) if part != text]
        return any((part.sense in SUSPECT and part.renown) or part.form in PEOPLE["titles"] for part in parts)

    def _is_brand(self, text: str) -> bool:
        """As in "ZipFix", but not "DeShawn"."""
        parts = [self.describe(part) for part in _HUMP.split(text) if part != text]
        return any(part.sense is Sense.CLINICAL for part in parts) and parts[0].form not in PEOPLE["particles"]
