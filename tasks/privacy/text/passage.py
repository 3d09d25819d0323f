"""A text whose words can be replaced, and what layout and letter case say of each."""

import re
from functools import cached_property
from itertools import accumulate, chain

from .lists import CLINICAL
from .patterns import Rule
from .vocabulary import Case, Sense, Word
from .words import ADDRESS, EDGE, ID, INSTITUTION, NAME, Words, split

SPACES = frozenset({" ", "\u00a0"})
HYPHENS = frozenset("-‐‑–")
CLOSE = SPACES | HYPHENS
WRAPS = frozenset({"\n", "\r\n", " \n", " \r\n", "\n "})
POSSESSIVES = frozenset({"'s ", "’s ", "'S ", "’S ", "' ", "’ "})
COMMAS = frozenset({", ", ","})
DOTS = frozenset({". ", "."})

_STOP = re.compile(r"[.!?:;\n\r*•|>\t]|  | - ")
_WITHIN = {
    NAME: CLOSE | COMMAS | {"^", "_"},
    ID: SPACES,
    INSTITUTION: CLOSE | POSSESSIVES | {" & "},
    ADDRESS: CLOSE | POSSESSIVES | COMMAS | {"/", " #", ", #"},
}
_DESCRIBING = (Sense.CLINICAL, Sense.MEDICAL, Sense.GUESSED)
_LINKS = frozenset({"and", "or", "to", "but", "of", "if"})
_COPULAS = frozenset({"is", "are", "appears", "appear", "remains", "remain"})
_AFTER_DISEASE = CLINICAL["eponym_heads"] | {"and", "or", "with"}
_MARGIN = 4
_SHORTEST_WRAPPED_LINE = 56


class Passage:
    """`gaps[i]` comes before `words[i]`. Edges pad the end, and by negative index the start, so neighbours exist."""

    def __init__(self, text: str, known: Words) -> None:
        self._pieces = split(text)
        self.words: list[Word] = [*map(known.__getitem__, self._pieces[1::2]), *[EDGE] * _MARGIN]
        self.gaps: list[str] = [*self._pieces[::2], *["\n"] * _MARGIN]
        self.changed = False

    @cached_property
    def has_both_cases(self) -> bool:
        return any(word.case is Case.TITLE for word in self.words)

    def pattern_starts(self) -> list[tuple[int, tuple[Rule, ...]]]:
        indices = [index for index, word in enumerate(self.words) if word.rules]
        ends = list(accumulate(map(len, self._pieces))) if indices else []
        return [(ends[2 * index], self.words[index].rules) for index in indices]

    def replace(self, first: int, last: int, placeholder: Word) -> None:
        for index in range(first, last + 1):
            self.changed |= self.words[index] is not placeholder
            self.words[index] = placeholder
            if index > first and "\n" not in self.gaps[index]:
                self.gaps[index] = " "

    def text(self) -> str:
        """Neighbouring words of one name or place become one placeholder."""
        count = len(self.words) - _MARGIN + 1
        words, gaps = self.words, self.gaps[:count]
        texts = [word.text for word in words[:count]]
        for index in [index for index, word in enumerate(words) if word in _WITHIN]:
            if words[index - 1] is words[index] and gaps[index] in _WITHIN[words[index]]:
                gaps[index] = texts[index] = ""
        return "".join(chain.from_iterable(zip(gaps, texts, strict=True)))

    def opens_line(self, index: int) -> bool:
        return index == 0 or "\n" in self.gaps[index]

    def ends_line(self, index: int) -> bool:
        return "\n" in self.gaps[index + 1] or self.words[index + 1] is EDGE

    def is_short_line(self, index: int) -> bool:
        """Whether its line, up to it, is too short to have been wrapped there."""
        length = 0
        while length < _SHORTEST_WRAPPED_LINE:
            length += len(self.words[index].text) + len(self.gaps[index])
            if self.opens_line(index):
                break
            index -= 1
        return length < _SHORTEST_WRAPPED_LINE

    def opens_sentence(self, index: int) -> bool:
        return index == 0 or (self.gaps[index] != " " and _STOP.search(self.gaps[index]) is not None)

    def ends_phrase(self, index: int) -> bool:
        return self.gaps[index + 1] not in CLOSE or self.words[index + 1] is EDGE

    def is_heading(self, index: int) -> bool:
        return self.gaps[index + 1].startswith((":", " :"))

    def stands_out(self, index: int) -> bool:
        """Whether its capitals mark a proper noun, rather than a sentence's start or a text all in capitals."""
        word = self.words[index]
        if word.case is Case.TITLE:
            return not self.opens_sentence(index)
        is_word = word.case is Case.UPPER and len(word.form) > 2 and word.form not in CLINICAL["abbreviations"]
        return is_word and self.is_among_lower_case(index)

    def is_among_lower_case(self, index: int) -> bool:
        for step in (-1, 1):
            for other in (index + step, index + 2 * step, index + 3 * step):
                word = self.words[other]
                if word is EDGE or "\n" in self.gaps[other + (step < 0)]:
                    break
                if word.case is not Case.UPPER and word.sense not in (Sense.PLACEHOLDER, Sense.NUMBER):
                    return True
        return False

    def carries_on(self, index: int) -> bool:
        """Whether it starts a heading or a finding, as in "small left effusion" and "heart is normal"."""
        words, gaps = self.words, self.gaps
        word, following = words[index], index + 1
        if gaps[following] not in CLOSE and not self._is_wrapped(index):
            return self.is_heading(index)
        link = words[following].form
        if link == "of" and (word.given or not word.is_needed):
            return False
        if (link in _LINKS or (link in _COPULAS and not word.is_common_name)) and gaps[following + 1] in CLOSE:
            following += 1 + (words[following + 1].form in ("not", "any", "otherwise", "again", "still"))
        if words[following].sense not in _DESCRIBING:
            return False
        if self.is_heading(following) or words[following].form in CLINICAL["field_names"]:
            return False
        # In "Rose Long" and "Mark Lung" the second word ends a name.
        second = words[following]
        is_expected = (word.given and bool(second.renown)) or (gaps[following] in HYPHENS and second.is_surname)
        if second.is_common_name or (is_expected and second.case is Case.TITLE):
            return gaps[following + 1] in CLOSE and words[following + 1].sense in _DESCRIBING
        return True

    def _is_wrapped(self, index: int) -> bool:
        """Whether its sentence goes on in the next line."""
        word, following = self.words[index], self.words[index + 1]
        if self.gaps[index + 1] not in WRAPS or following.case is Case.TITLE or not word.is_needed:
            return False
        return following.case is Case.LOWER or (word.case is Case.UPPER and not self.is_short_line(index))

    def is_in_phrase(self, index: int) -> bool:
        """As in "Ivor Lewis" and "X-ray"."""
        words, gaps = self.words, self.gaps
        for first in (index - 1, index):
            phrase = f"{words[first].form}-{words[first + 1].form}"
            if len(gaps[first + 1]) <= 3 and phrase in CLINICAL["eponym_phrases"]:
                return True
        return False

    def is_eponym(self, index: int) -> bool:
        """Whether it names a disease, a sign or a device here."""
        words, gaps = self.words, self.gaps
        if self.is_in_phrase(index):
            return True
        if words[index].form in CLINICAL["possessive_eponyms"] and gaps[index + 1][:2].lower() in ("'s", "’s"):
            is_alone = gaps[index + 1] not in POSSESSIVES or words[index + 1].form in _AFTER_DISEASE
            return is_alone and not (words[index - 1] is NAME and gaps[index] in CLOSE)
        if words[index].eponym and words[index + 1].form in ("and", "or") and gaps[index + 1] in CLOSE:
            index += 2  # "Fontan and Glenn shunts"
        for last in range(index, index + 3):
            if not words[last].eponym:
                break
            if words[last + 1].form in CLINICAL["eponym_heads"]:
                return gaps[last + 1] in CLOSE or gaps[last + 1] in POSSESSIVES or gaps[last + 1] in WRAPS
            if gaps[last + 1] not in CLOSE:
                break
        return False


class Reader:
    """A set of rules that reads and changes one passage."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.words = passage.words
        self.gaps = passage.gaps
