"""Hospitals, practices and homes."""

from .lists import PEOPLE, PLACES, TITLES
from .passage import COMMAS, POSSESSIVES
from .place_reader import PlaceReader
from .vocabulary import MARKS, SUSPECT, Case, Sense
from .words import ADDRESS, INSTITUTION, NAME

_LINKS = frozenset({"and", "of", "the", "upon", "on", "for"})
_NEVER_NAMING = _LINKS | PLACES["generic"]
_LONGEST = 8


class Institutions(PlaceReader):
    def replace_at(self, index: int) -> None:
        word = self.words[index]
        if word.form in PLACES["institutions"] or word.form in PLACES["doubtful_institutions"]:
            self._around_head(index)
        elif word.form in PLACES["dedications"] and self._is_dedicated(index):
            self.passage.replace(index, index + 1, INSTITUTION)
        elif word.sense is Sense.ACRONYM and self._is_shortened(index):
            self.passage.replace(index, index, INSTITUTION)

    def _is_shortened(self, index: int) -> bool:
        """As in "at UCLH": a hospital, an infirmary or a centre."""
        is_place = self.words[index - 1].form in ("at", "from", "to") and self.words[index].form[-1] in "hic"
        return is_place and not self.passage.carries_on(index)

    def _around_head(self, head: int) -> None:
        words = self.words
        first = last = head
        while head - first < _LONGEST and self.is_joined(first) and self._precedes_head(first - 1, head):
            first -= 1
        while last - head < _LONGEST and self.is_joined(last + 1) and self._follows_head(last + 1, head):
            last += 1
        while first < head and words[first].form in _LINKS:
            first += 1
        while last > head and words[last].form in _LINKS:
            last -= 1
        names = self._names_hospital if words[head].form in PLACES["institutions"] else self._names_other
        is_named = any(names(index, head) for index in range(first, last + 1) if index != head)
        is_named = is_named or (first < head and self._is_letterhead(head))
        if is_named and words[first - 1].form not in PEOPLE["titles"]:
            self.passage.replace(first, last, INSTITUTION)

    def _is_letterhead(self, head: int) -> bool:
        """As in "Apex Imaging, 12 Mill Road"."""
        return self.words[head].case is Case.TITLE and self.words[head + 1] is ADDRESS and self.gaps[head + 1] in COMMAS

    def _names_hospital(self, index: int, head: int) -> bool:
        """As in "General Hospital" and "Heart Hospital", but not "outside hospital" or "Chest Clinic"."""
        word = self.words[index]
        if self.is_proper(index):
            return True
        if word.form in _NEVER_NAMING or index > head:
            return self.words[index - 1].form == "of" and self.words[head].form == "university"
        if self.words[head].form.startswith("clinic"):
            return word.is_common_name and word.case is Case.TITLE
        return word.form in PLACES["institution_words"] or self.could_name(index) or self.passage.stands_out(index)

    def _names_other(self, index: int, head: int) -> bool:
        """As in "Oakfield Surgery", but not "Thoracic Surgery"."""
        word, kind = self.words[index], self.words[head]
        if word.form in _NEVER_NAMING or (index > head and kind.form != "college"):
            return False
        if self._is_compound_head(head):
            if word.form in PLACES["institution_words"]:
                return word.form in PLACES["naming_words"]
            return index < head - 1 and (self.could_name(index) or bool(word.renown and word.case is Case.TITLE))
        if word.sense in SUSPECT or word in (NAME, INSTITUTION):
            return kind.case is word.case or kind.has_capital
        if kind.case is not Case.TITLE or word.case is not Case.TITLE:
            return False
        if word.sense in (Sense.ORDINARY, Sense.GUESSED):
            is_firm = kind.form in ("radiology", "imaging", "diagnostics") and word.sense is Sense.ORDINARY
            return (is_firm or self.passage.stands_out(index)) and self.is_proper(index)
        is_name = word.is_common_name or word.form in PLACES["naming_words"]
        return is_name and kind.form in ("house", "lodge", "manor", "ward", "general", "memorial", "regional")

    def _is_compound_head(self, head: int) -> bool:
        return f"{self.words[head - 1].form}-{self.words[head].form}" in PLACES["compound_institutions"]

    def _precedes_head(self, index: int, head: int) -> bool:
        word, kind = self.words[index], self.words[head]
        if word.form == "old" and self.words[index - 1].form in ("year", "years", "yr"):
            return False
        if word.form in _LINKS:
            return self.is_joined(index) and self._links_name(index)
        if word.form in PLACES["institution_words"] or word.form in PLACES["streets"] or self.could_name(index):
            return True
        if word.sense in MARKS or word.sense is Sense.GRAMMAR or word.form in PLACES["generic"] or word.form in TITLES:
            return False
        is_marked = self.passage.stands_out(index) or self._is_letterhead(head)
        if word.case is Case.TITLE and kind.case is Case.TITLE and is_marked:
            return True
        is_sure = kind.form in PLACES["institutions"] or self._is_compound_head(head)
        is_after_name = self.is_proper(index - 1) or self.words[index - 1].form in PLACES["dedications"]
        is_house = word.form in PLACES["doubtful_institutions"]
        return is_sure and (is_house or (self.is_joined(index) and is_after_name))

    def _links_name(self, index: int) -> bool:
        """As in "Our Lady of Lourdes" and "Guy's and St Thomas'"."""
        form, before = self.words[index].form, self.words[index - 1]
        if form == "upon" or self.gaps[index] == "-":
            return True
        if form == "of":
            is_titled = before.case is Case.TITLE and self.is_proper(index - 1)
            return is_titled or before.form in ("lady", "university", "hospital", "city", "county", "college")
        is_part = before.form in PLACES["institution_words"] or self.is_proper(index - 1)
        return form == "and" and (is_part or self.gaps[index] in POSSESSIVES)

    def _follows_head(self, index: int, head: int) -> bool:
        word, before, passage = self.words[index], self.words[index - 1], self.passage
        if passage.is_heading(index):
            return False
        if word.form in _LINKS:
            is_in_town = word.form == "upon" or self.gaps[index] == "-"
            is_purpose = word.form == "for" and self.words[index + 1].case is Case.TITLE and index == head + 1
            return word.form == "of" or (word.form == "the" and before.form == "of") or is_in_town or is_purpose
        if before.form in _LINKS:
            return self.could_name(index) or word.case is Case.TITLE
        if word.form in PLACES["institution_words"] or word.form in PLACES["institutions"]:
            return word.form not in PLACES["also_in_findings"] or not passage.carries_on(index)
        if self.words[head].form not in PLACES["institutions"]:
            return False
        if self.words[head + 1].form == "of" and self.could_name(index):
            return not passage.carries_on(index) or word.form in PLACES["town_words"]
        return self.is_proper(index) and (word.sense in SUSPECT or passage.stands_out(index))

    def _is_dedicated(self, index: int) -> bool:
        """As in "St Mary's" and "the Royal Free"."""
        word, before, following = self.words[index], self.words[index - 1], self.words[index + 1]
        if not self.is_joined(index + 1) or self.passage.is_eponym(index + 1):
            return False
        if before is NAME or before.form in TITLES:
            return False
        if word.form == "royal":
            is_word = following.sense in (*MARKS, Sense.GRAMMAR, Sense.ROLE)
            return not is_word and before.form in ("the", "at", "from", "to")
        is_titled = word.case is Case.TITLE and following.case is Case.TITLE
        return is_titled or following.sense in SUSPECT or self.gaps[index + 2] in POSSESSIVES
