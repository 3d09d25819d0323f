"""Fine-grained labels in words. They are made from a label's name, so a mined catalogue has them too."""

import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from ..labels.catalogue import load_catalogue

_WORDING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_QUALITIES = ("severity", "size", "character", "shape")
_SITES = ("anatomy", "subanatomy")


@cache
def _field_of() -> dict[str, str]:
    return {value: field for entry in load_catalogue() for field, value in entry.requires}


@cache
def phrase(label: str) -> str:
    """`pleural_effusion_thickening|pleural_effusion|left|small` is "Small left pleural effusion"."""
    core, *values = label.split("|")
    name, values = _name(core, values)
    said: dict[str, list[str]] = {}
    for value in values:
        said.setdefault(_field_of().get(value, "other"), []).append(value)

    def take(*fields: str) -> list[str]:
        return [value for field in fields for value in said.pop(field, [])]

    endings = []
    if core in _WORDING["directions"]:
        endings += map(_WORDING["directions"][core].format, take("laterality"))
    if core in _WORDING["tips"]["cores"]:
        endings += (f"in the {_spaced(site)}" for site in take(*_SITES))
    qualities, place = _adjectives(take(*_QUALITIES)), _adjectives(take("laterality", "location", *_SITES))
    if others := take(*said):
        endings.append(f"({', '.join(map(_spaced, others))})")
    words = " ".join([qualities, name.replace("{}", place) if "{}" in name else f"{place} {name}", *endings]).split()
    text = " ".join(words)
    return text[0].upper() + text[1:]


def phrases(labels: Iterable[str]) -> dict[str, str]:
    """A phrase for each label, all different: where two would read alike, each gets its label too."""
    plain = {label: phrase(label) for label in labels}
    uses = Counter(plain.values())
    return {label: text if uses[text] == 1 else f"{text} [{label}]" for label, text in plain.items()}


def implies(finer: str, broader: str) -> bool:
    """A label implies itself, and every label of its core that requires less."""
    (core, *values), (other_core, *other_values) = finer.split("|"), broader.split("|")
    return core == other_core and set(other_values) <= set(values)


def finest(labels: Iterable[str]) -> list[str]:
    """Those that no other implies, in their order."""
    labels = list(labels)
    return [label for label in labels if not any(other != label and implies(other, label) for other in labels)]


def _name(core: str, values: list[str]) -> tuple[str, list[str]]:
    """What the finding is called, and the values that this leaves unsaid."""
    for used in range(len(values), 0, -1):
        if name := _WORDING["labels"].get("|".join([core, *values[:used]])):
            return name, values[used:]
    if values and _field_of().get(values[0]) == "concept":
        return _WORDING["concepts"].get(values[0], _spaced(values[0])), values[1:]
    return _WORDING["cores"].get(core, _spaced(core)), values


def _adjectives(values: list[str]) -> str:
    return " ".join(_WORDING["words"].get(value, _spaced(value)) for value in values)


def _spaced(value: str) -> str:
    return value.replace("_", " ")
