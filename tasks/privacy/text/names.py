"""People's names: words that we do not know, and known words that stand where a name does."""

import re

from .cues import Cues
from .extent import Extent
from .lists import CLINICAL, PEOPLE
from .passage import CLOSE, COMMAS, DOTS, HYPHENS, SPACES, Passage, Reader
from .usage import Usage
from .vocabulary import CORE, MARKS, Case, Sense
from .words import NAME

_SYLLABLE = re.compile("[^aeiou][aeiouy]|[aeiou][^aeiou]")
_LONGEST_PLAIN_NAME = 9
_MOST_DISCOVERERS = 3


class Names(Reader):
    def __init__(self, passage: Passage) -> None:
        super().__init__(passage)
        self._extent = Extent(passage)

    def replace(self) -> None:
        words, extent = self.words, self._extent
        cues = Cues(extent)
        for index in [index for index, word in enumerate(words) if word.hints_name]:
            if words[index] is NAME:
                extent.grow(index)
                continue
            if words[index].is_cue:
                cues.follow(index)
            if words[index] is not NAME and self._is_evident(index):
                extent.take(index)

    def replace_repeats(self) -> None:
        """Having met "Mr Small", look at every other "small"."""
        taken = {word.form for word in self._extent.taken.values() if word.sense not in MARKS}
        usage = Usage(self.passage)
        for index in [index for index, word in enumerate(self.words) if word.form in taken]:
            if self.words[index] is not NAME and not self.passage.is_eponym(index) and usage.is_name(index):
                self._extent.take(index)

    def _is_evident(self, index: int) -> bool:
        word, passage = self.words[index], self.passage
        if word.sense is Sense.STRANGE:
            fits = not self._is_coined(index)
        elif word.sense is Sense.NAMELIKE:
            fits = not (self._is_everyday_word(index) or self._is_coined(index))
        elif word.sense is Sense.ACRONYM:
            fits = self._is_short_name(index)
        elif word.sense is Sense.LETTER:
            fits = self._is_initial_and_surname(index)
        elif word.sense in CORE:
            fits = bool(word.renown) and (self._is_plain_name(index) or self._starts_full_name(index))
        elif word.sense is Sense.GUESSED and passage.opens_line(index) and passage.ends_line(index):
            fits = len(word.form) <= _LONGEST_PLAIN_NAME and not self.gaps[index + 1].startswith((".", ":"))
        else:
            fits = word.sense not in MARKS and self._is_proper_noun(index)
        return fits and not passage.is_eponym(index)

    def _is_coined(self, index: int) -> bool:
        """As in "Zenith stent" and "Erdheim-Chester disease"."""
        word, last = self.words[index], index
        while last - index < _MOST_DISCOVERERS and self.gaps[last + 1] in HYPHENS:
            last += 1
        if self.gaps[last + 1] not in SPACES or not word.form.isalpha():
            return False
        head = self.words[last + 1].form
        return head in CLINICAL["named_ideas"] or (head in CLINICAL["named_devices"] and not word.is_common_name)

    def _is_everyday_word(self, index: int) -> bool:
        word, before = self.words[index], self.words[index - 1]
        is_term = word.form in CLINICAL["abbreviations"] or word.form in CLINICAL["terms"]
        if before.form in ("retired", "ex", "former") and self.gaps[index] in CLOSE:
            return True
        if word.is_common_name and word.has_capital and not is_term:
            return False
        is_initial = before.form == "a" and self.words[index - 2].form not in ("as", "is", "was")
        is_described = before.form in PEOPLE["determiners"] and self.gaps[index] in SPACES and not is_initial
        return self.passage.carries_on(index) or (is_described and word.case is not Case.TITLE)

    def _is_short_name(self, index: int) -> bool:
        """A name in capitals, or the initials that sign a report."""
        form, passage = self.words[index].form, self.passage
        if passage.opens_line(index) and passage.ends_line(index):
            return not passage.is_heading(index)
        if len(form) < 3 or not _SYLLABLE.search(form) or passage.carries_on(index):
            return False
        if self.words[index + 1].sense is Sense.NUMBER and self.gaps[index + 1] in SPACES:
            return False
        return len(form) > 4 or not passage.is_among_lower_case(index)

    def _is_proper_noun(self, index: int) -> bool:
        word, passage = self.words[index], self.passage
        before = self.words[index - 1]
        is_in_title = before.has_capital and not (before.form == "the" and passage.stands_out(index - 1))
        if word.is_needed or len(word.form) > _LONGEST_PLAIN_NAME or is_in_title:
            return False
        return passage.stands_out(index) and not passage.carries_on(index) and not self._is_coined(index)

    def _is_plain_name(self, index: int) -> bool:
        """As in "seen with Rose today" and "Long and Okafor agree"."""
        word, before, after, passage = self.words[index], self.words[index - 1], self.words[index + 1], self.passage
        is_eponym = word.form in CLINICAL["eponyms"]
        if not (word.is_common_name or is_eponym) or after.sense is Sense.NUMBER:
            return False
        if word.sense is not Sense.GRAMMAR and self._is_paired_with_name(index):
            return not passage.carries_on(index) or (passage.stands_out(index) and not after.has_capital)
        if word.case is not Case.TITLE or not passage.stands_out(index):
            return False
        if passage.carries_on(index):
            return before.form in ("by", "with") and after.form == "and" and passage.stands_out(index + 2)
        if before.has_capital or before.form in PEOPLE["determiners"]:
            return False
        if is_eponym:
            return before.sense is Sense.PLACEHOLDER
        if word.sense is Sense.ROLE:
            return before.form in ("with", "by") and after.sense is not Sense.ROLE
        return word.given or before.sense in (Sense.GRAMMAR, Sense.PLACEHOLDER, Sense.ROLE)

    def _is_paired_with_name(self, index: int) -> bool:
        words = self.words
        if words[index - 1] is NAME and self.gaps[index] in ("/", " / ", " & ", "; "):
            return True
        if words[index - 1].form == "and" and words[index - 2] is NAME:
            return True
        is_listed = words[index - 1] is NAME and self.gaps[index] in COMMAS
        is_first = self.passage.opens_sentence(index)
        is_person = words[index + 2] is NAME or (words[index + 2].form == "i" and self.gaps[index + 3] in SPACES)
        return words[index + 1].form == "and" and is_person and (is_first or is_listed)

    def _starts_full_name(self, index: int) -> bool:
        """As in "Mark Long", "Mark T. Long" and "Long, Mark"."""
        first, gap, second, passage = self.words[index], self.gaps[index + 1], self.words[index + 1], self.passage
        if self.words[index - 1].form in PEOPLE["determiners"] and self.gaps[index] in SPACES:
            return False
        if first.given and gap in SPACES and second.sense is Sense.LETTER and self.gaps[index + 2] in DOTS:
            return self.words[index + 2].is_surname and not passage.carries_on(index + 2)
        if not second.renown or passage.carries_on(index + 1):
            return False
        if gap in COMMAS:
            is_last = second.sense is not Sense.GRAMMAR or second.case is Case.TITLE or passage.ends_phrase(index + 1)
            return second.given and is_last and (first.is_common_name or (first.is_surname and first.has_capital))
        if gap not in SPACES or not first.given or self.gaps[index] == "-":
            return False
        if Sense.GRAMMAR not in (first.sense, second.sense) and second.is_common_name:
            return True
        if first.has_capital and passage.stands_out(index + 1):
            return second.is_surname or second.sense not in CORE
        return second.is_surname and passage.ends_phrase(index + 1) and passage.opens_sentence(index)

    def _is_initial_and_surname(self, index: int) -> bool:
        """As in "J. Long"."""
        letter, gap, surname, passage = self.words[index], self.gaps[index + 1], self.words[index + 1], self.passage
        if (gap not in DOTS and gap not in SPACES) or surname.sense in MARKS or not self._extent.is_initial(index):
            return False
        if passage.is_eponym(index + 1) or self.words[index + 2].sense is Sense.NUMBER:
            return False
        is_side = letter.form in "lr"
        is_marked = letter.has_capital and surname.case is Case.TITLE and not is_side
        is_in_sentence = not passage.opens_sentence(index) and self.words[index - 1].sense is not Sense.CLINICAL
        if passage.carries_on(index + 1) and not (is_marked and is_in_sentence and surname.is_common_name):
            return False
        if not (surname.is_common_name or (surname.is_surname and not is_side)):
            is_word = surname.form in PEOPLE["things"] or surname.form in CLINICAL["field_names"]
            if not is_marked or is_word or (surname.is_needed and not surname.renown):
                return False
        if surname.sense is Sense.GRAMMAR and not self._extent.joins(index + 1):
            return False
        if gap in DOTS:
            return self.gaps[index] != "."
        if letter.form not in "ailrx" or (passage.opens_line(index) and surname.is_common_name):
            return True
        before = self.words[index - 1]
        is_in_sentence = not before.has_capital or before.sense is Sense.ROLE
        return letter.has_capital and surname.case is Case.TITLE and is_in_sentence
