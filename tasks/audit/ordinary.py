"""The words that a store holds in any case, so that finding one says nothing of a patient who has it as a name."""

from functools import cache

from ..images.vocabulary import vocabulary as header_vocabulary
from ..labels.rulebook import site_words
from ..privacy.text.lists import CLINICAL
from ..privacy.text.vocabulary import Sense, Vocabulary
from ..settings import Settings, default_settings_text
from .needles import words_of

_KNOWN = (Sense.GRAMMAR, Sense.ROLE, Sense.CLINICAL, Sense.MEDICAL, Sense.ORDINARY)


class Language:
    def __init__(self, settings: Settings) -> None:
        kept = [*settings.privacy.keep_words, *site_words(settings.labels.site_rules)]
        self._describe = cache(Vocabulary(kept).describe)
        self._kept = set(words_of(" ".join(kept)))
        self._our_own = set(words_of(f"{default_settings_text()} {header_vocabulary()['makers']}"))

    def is_ordinary(self, word: str) -> bool:
        if not word.isalpha():
            return False
        described = self._describe(word)
        return word in self._our_own or described.sense in _KNOWN or described.eponym

    def is_clinical(self, word: str) -> bool:
        """Whether reports need it, and it is nobody's given name."""
        return word in self._kept or (
            word.isalpha() and self._describe(word).is_needed and not self._describe(word).given
        )

    def names_a_thing(self, name: str, following: str) -> bool:
        """As an eponym or a brand does before a clinical word."""
        is_known = name in self._kept or name in CLINICAL["eponyms"] or self._describe(name).eponym
        return is_known and self._describe(following).sense in (Sense.CLINICAL, Sense.MEDICAL)
