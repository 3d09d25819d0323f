"""Streets, flats and towns."""

from .lists import CLINICAL, PEOPLE, PLACES, TITLES
from .passage import COMMAS, DOTS, SPACES, WRAPS
from .place_reader import PlaceReader
from .vocabulary import MARKS, Case, Sense
from .words import ADDRESS, DATE, EDGE, ID, INSTITUTION, NAME, POSTCODE

_LONGEST_STREET = 4
_LONGEST = 14
_BETWEEN_PARTS = COMMAS | {"., ", "  ", ", #", " #", "/"}
_BETWEEN_LINES = WRAPS | {",\n", ", \n", ",\r\n"}
_IN_TOWNS = frozenset({"upon", "on", "under", "le", "by", "the", "of", "in"})
_BEFORE_OTHER_NUMBER = (CLINICAL["field_names"] | {"on"}) - {"address"}
_DESCRIPTIONS = PLACES["measures"]


class Addresses(PlaceReader):
    def replace_at(self, index: int) -> None:
        form = self.words[index].form
        if form in PLACES["streets"] or form in PLACES["doubtful_streets"]:
            self._street(index)
        elif form in PLACES["dwellings"]:
            self._dwelling(index)
        elif form == "address":
            self._after_label(index)
        elif form in PLACES["residence"]:
            self._residence(index)
        if self.words[index] is ADDRESS:
            self._towns_after(index)
        elif self.words[index] is POSTCODE:
            self._before_postcode(index)

    def replace_town_of(self, institution: int) -> None:
        """As in "Mercy Hospital, Reading"."""
        first = institution + 1
        if self.gaps[first] in COMMAS and self.could_name(first) and self._is_town(first):
            last = self._end_of_town(first)
            is_person = self.words[first].given or self.words[first] is NAME or self.words[first].form in TITLES
            if self.passage.ends_phrase(last) and not is_person:
                self.passage.replace(first, last, ADDRESS)

    def _street(self, head: int) -> None:
        first = head
        while head - first < _LONGEST_STREET and self.is_joined(first) and self._is_in_street(first - 1):
            first -= 1
        if first == head:
            return
        if self._is_house_number(first - 1) and (self.gaps[first] in SPACES or self.gaps[first] in COMMAS):
            if self._is_numbered_street(first, head):
                is_range = self.gaps[first - 1] in ("-", "/") and self._is_house_number(first - 2)
                self.passage.replace(first - 1 - is_range, head, ADDRESS)
        elif self._is_unnumbered_street(head):
            start = head - 1
            while start > first and (self.is_proper(start - 1) or self.is_plain_name(start - 1)):
                start -= 1
            self.passage.replace(start, head, ADDRESS)

    def _is_numbered_street(self, first: int, head: int) -> bool:
        word, following = self.words[head], self.words[head + 1]
        if word.form in PLACES["streets"]:
            return following.form not in ("traffic", "accident", "collision")
        if word.form == "dr" and self.gaps[head + 1] in SPACES | DOTS and following.sense is not Sense.GRAMMAR:
            return following is EDGE or self.passage.is_heading(head + 1) or following.form in PLACES["dwellings"]
        is_titled = word.case is Case.TITLE and self.words[head - 1].case is Case.TITLE and word.form != "view"
        if is_titled or any(self.is_proper(index) for index in range(first, head)):
            return self.words[first - 1].sense is Sense.NUMBER or is_titled
        is_plain = word.form not in PLACES["streets_in_findings"] and self.words[first - 1].sense is Sense.NUMBER
        is_end = self.passage.ends_phrase(head) or following.form in ("on", "and", "at", "with", "since", "after")
        if is_plain and is_end and all(map(self._could_name_street, range(first, head))):
            return True
        is_introduced = self.words[first - 2].form in ("at", "address", "of") or self.gaps[first - 1] in COMMAS
        is_continued = self.gaps[head + 1] in COMMAS and self._is_town(head + 1)
        is_last = self.passage.ends_phrase(head) and word.form != "ct"
        return word.form != "view" and (is_continued or (is_introduced and is_last))

    def _could_name_street(self, index: int) -> bool:
        word = self.words[index]
        return self.could_name(index) or word.sense is not Sense.CLINICAL or word.form in PLACES["street_words"]

    def _is_unnumbered_street(self, head: int) -> bool:
        word, before = self.words[head], self.words[head - 1]
        is_titled = word.case is Case.TITLE and before.case is Case.TITLE
        if word.form in PLACES["streets"]:
            if self.words[head + 1].form in ("traffic", "accident", "collision") or before.form in PEOPLE["titles"]:
                return False
            # Lane is a surname too.
            if word.form == "lane" and before.given:
                return False
            return is_titled or self.could_name(head - 1) or before.form in PLACES["street_words"]
        return is_titled and self.gaps[head + 1] in COMMAS and self.is_proper(head - 1) and not before.given

    def _is_in_street(self, index: int) -> bool:
        word = self.words[index]
        if word.sense is Sense.NUMBER:
            return word.form.endswith(("st", "nd", "rd", "th"))
        if word.sense is Sense.GRAMMAR:
            is_after_number = word.form == "the" and self._is_house_number(index - 1)
            return is_after_number or (word.case is Case.TITLE and not self.passage.opens_sentence(index))
        return word is NAME or (word.sense is not Sense.PLACEHOLDER and word.form not in _DESCRIPTIONS)

    def _is_house_number(self, index: int) -> bool:
        """A long one has already been taken for an ID or a year."""
        word = self.words[index]
        if word in (ID, DATE, POSTCODE):
            return self.gaps[index + 1] in SPACES and self.words[index - 1].form not in _BEFORE_OTHER_NUMBER
        is_number = word.sense is Sense.NUMBER and (word.form.isdigit() or word.form[:-1].isdigit())
        return is_number and self.gaps[index] not in (".", ":")

    def _dwelling(self, index: int) -> None:
        """As in "Flat 2" and "PO Box 12"."""
        words = self.words
        form, number = words[index].form, words[index + 1]
        is_number = number.sense in (Sense.NUMBER, Sense.LETTER) or number in (ID, DATE)
        if not is_number or self.gaps[index + 1] not in (" ", ". ", " #", "."):
            return
        if form == "box" and words[index - 1].form in ("po", "o"):
            self.passage.replace(index - 1 - (words[index - 2].form == "p"), index + 1, ADDRESS)
        elif ADDRESS in (words[index - 1], words[index + 2]) or self._is_sure_dwelling(index):
            self.passage.replace(self._start_of_street(index), index + 1, ADDRESS)

    def _is_sure_dwelling(self, index: int) -> bool:
        form, number = self.words[index].form, self.words[index + 1]
        if form in ("flat", "box"):
            return number.form[0].isdigit() and (self.gaps[index + 2] in COMMAS or self.passage.ends_line(index + 1))
        return form in ("apt", "apartment", "suite", "ste", "studio", "psc", "plot", "sector")

    def _start_of_street(self, dwelling: int) -> int:
        """The house number in "12 Oak Stream Suite 4", whatever the street is called."""
        for first in range(dwelling - 1, max(-1, dwelling - _LONGEST_STREET - 2), -1):
            if not (self.is_joined(first + 1) or self.gaps[first + 1] in COMMAS):
                break
            if self._is_house_number(first):
                return first
        return dwelling

    def _after_label(self, label: int) -> None:
        """As in "Address: The Old Mill"."""
        if not self.passage.is_heading(label):
            return
        last = label
        while last - label < _LONGEST and not self.passage.is_heading(last + 1):
            following = self.words[last + 1]
            is_joined = self.is_joined(last + 1) or (last == label and not self.passage.opens_line(last + 1))
            is_part = following in (NAME, ADDRESS) or (last == label and self._is_house_number(last + 1))
            if not is_joined or (following.sense is Sense.PLACEHOLDER and not is_part):
                break
            last += 1
        if last > label:
            self.passage.replace(label + 1, last, ADDRESS)
            self._towns_after(last)

    def _residence(self, verb: int) -> None:
        """As in "lives in Reading"."""
        first = verb + 2
        if self.words[verb + 1].form in ("in", "at", "near", "of", "from", "to") and self.gaps[first] in SPACES:
            is_kind = self.words[first].form in PLACES["institution_words"] - PLACES["town_words"]
            if self._is_town(first) and not is_kind and self.words[first].sense is not Sense.PLACEHOLDER:
                last = self._end_of_town(first)
                if not self.words[last + 1].hints_place or self.passage.ends_phrase(last):
                    self.passage.replace(first, last, ADDRESS)

    def _is_town(self, index: int) -> bool:
        word, passage = self.words[index], self.passage
        is_field = word.form in CLINICAL["field_names"] and self.words[index + 1] is not POSTCODE
        if passage.is_heading(index) or word.form in PEOPLE["titles"] or is_field:
            return False
        if word.text.upper() in PLACES["states"]:
            is_last = word.case is Case.UPPER and passage.ends_phrase(index)
            return is_last or word.form in ("apo", "fpo", "dpo") or self.words[index + 1] in (POSTCODE, ID)
        if word is ADDRESS or self.is_proper(index):
            return True
        if word.form in PLACES["town_words"]:
            following = self.words[index + 1]
            return not passage.carries_on(index) or following.form in PLACES["town_words"] or self.is_proper(index + 1)
        is_name = word.sense in (Sense.ORDINARY, Sense.GUESSED) or self.is_plain_name(index)
        is_name = is_name or (word.case is Case.TITLE and word.sense in (Sense.CLINICAL, Sense.MEDICAL))
        return is_name and not passage.carries_on(index)

    def _end_of_town(self, first: int) -> int:
        last = first
        for index in range(first + 1, first + _LONGEST):
            word, gap = self.words[index], self.gaps[index]
            if word is EDGE or not (gap in _BETWEEN_PARTS or self.is_joined(index)):
                break
            if self._is_town(index) or self._is_in_dwelling(index):
                last = index
            elif not (word.form == "upon" or (word.form in _IN_TOWNS and gap == "-")):
                break
        return last

    def _is_in_dwelling(self, index: int) -> bool:
        """As in "Apt. 4" and "#12", after a street."""
        word, before = self.words[index], self.words[index - 1]
        if word.sense is Sense.NUMBER:
            return before.form in PLACES["dwellings"] or self.gaps[index].endswith("#")
        return word.form in PLACES["dwellings"] and self.words[index + 1].sense is Sense.NUMBER

    def _towns_after(self, index: int) -> None:
        last = self._end_of_town(index)
        self.passage.replace(index, last, ADDRESS)
        if self.words[last + 1] is ID and self.gaps[last + 1] in SPACES | COMMAS and last > index:
            self.passage.replace(last + 1, last + 1, POSTCODE)

    def _before_postcode(self, postcode: int) -> None:
        """Back to the house number, whatever the words between; with none, over the town alone."""
        first, is_unbroken = postcode, True
        for index in range(postcode - 1, max(-1, postcode - _LONGEST), -1):
            if not self._may_be_in_address(index):
                break
            word = self.words[index]
            is_town = self._is_town(index) or word.form in _IN_TOWNS or word.form in ("uss", "usns", "usnv", "uscgc")
            is_unbroken = is_unbroken and is_town
            is_dwelling = word.form in PLACES["dwellings"] and self.words[index + 1].sense in MARKS
            is_number = self._is_house_number(index) and self.gaps[index + 1] in SPACES
            if is_dwelling or is_number or word is ADDRESS or (is_unbroken and word.form not in _IN_TOWNS):
                first = index
            if is_number or word is ADDRESS:
                is_unbroken = False
        if first < postcode:
            self.passage.replace(first, postcode - 1, ADDRESS)

    def _may_be_in_address(self, index: int) -> bool:
        word, gap = self.words[index], self.gaps[index + 1]
        if not (gap in _BETWEEN_PARTS or gap in _BETWEEN_LINES or self.is_joined(index + 1)):
            return False
        if word.form in CLINICAL["field_names"] - {"id"} or word.form in _DESCRIPTIONS - {"view", "views"}:
            return False
        if word.sense is Sense.PLACEHOLDER:
            is_number = self._is_house_number(index) or self.words[index - 1].form in PLACES["dwellings"]
            return is_number or word in (NAME, ADDRESS) or (word is INSTITUTION and self._is_house_number(index - 1))
        is_name = word.sense is not Sense.GRAMMAR or word.given or word.form == "via"
        return is_name or word.form in _IN_TOWNS or word.text.upper() in PLACES["states"]
