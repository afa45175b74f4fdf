"""One record as cells of text, apart from whatever in it holds rows of its own."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from functools import lru_cache
from types import NoneType
from typing import Any

import numpy as np

from risk_markov.base import limits
from risk_markov.base.errors import quote
from risk_markov.rules.rules import Rules
from risk_markov.verification.reading.words import (
    ARMIES,
    DICE,
    LEFT,
    LOSSES,
    THROW_NAMES,
    THROWS,
    WINNERS,
    label_of,
    role_of,
    words_of,
)

DEEPEST = 6
_SCALARS = {str, int, float, bool, NoneType}
_FACES = {way for face in range(1, 7) for way in (face, f"{face}", f"{face}.0")}
_PAIRS: dict[str, tuple[str, ...]] = {"": ARMIES, "left": LEFT, "losses": LOSSES}
_BEGUN = re.compile("(?i)start|init|armies|troops").search
_OF_DICE = {*THROWS, *DICE}
_NESTING = dict, list, tuple, Mapping, np.ndarray
Flat = dict[str, str]


def flatten(record: Mapping[Any, Any], depth: int) -> tuple[Flat, dict[str, Any]]:
    """{"a": {"mean": 2}} as {"a_mean": "2"}, and apart from that whatever holds rows."""
    flat: Flat = {}
    nested: dict[str, Any] = {}
    _add_fields(flat, nested, record, "", depth)
    return flat, nested


def _add_fields(
    flat: Flat, nested: dict[str, Any], record: Mapping[Any, Any], prefix: str, depth: int
) -> None:
    """The usual kinds of value come first, since a long log must be quick."""
    for key, value in record.items():
        name = f"{prefix}{key}" if prefix or type(key) is not str else key
        if (kind := type(value)) is str:
            flat[name] = value
        elif kind is list and _names_dice(name) and could_be_dice(value):
            flat[name] = _listed(value)
        elif kind in _SCALARS:
            flat[name] = as_cell(value)
        elif kind is dict and depth <= DEEPEST and _is_a_group(name, *value):
            _add_fields(flat, nested, value, f"{name}_", depth + 1)
        elif name == "rules" and isinstance(value, Mapping | Rules):
            rules = value.to_dict() if isinstance(value, Rules) else value
            flat[name] = re.sub(r'"(-?\d+)"', r"\1", json.dumps(rules, default=str))
        elif not is_nested(value := plain(value)) or depth > DEEPEST:
            flat[name] = as_cell(value)
        elif isinstance(value, Mapping) and _is_a_group(name, *value):
            _add_fields(flat, nested, value, f"{name}_", depth + 1)
        elif could_be_dice(value) and (_names_dice(name) or _is_a_round(record)):
            flat[name] = as_cell(value)  # or such as both sides' losses
        elif roles := _roles_of_a_pair(name, value, record):
            flat |= zip(roles, map(as_cell, value), strict=True)
        elif "aside" not in label_of(name).words or _is_a_log(name, value):
            nested[name] = value


@lru_cache(maxsize=256)
def is_labelled(keys: tuple[object, ...]) -> bool:
    """Whether keys are such as 3, "3v2" or (2, 0), and not the names of columns."""
    labels = [label_of(str(key)) for key in keys if not role_of(str(key))]
    labels = [each for each in labels if "aside" not in each.words or len(each.words) == 1]
    ties = sum(each.words == {"tie"} and not each.values for each in labels) * (len(keys) == 3)
    return 0 < len(keys) == sum(bool(label.bare or label.values) for label in labels) + (ties == 1)


@lru_cache(maxsize=256)
def _is_a_group(name: str, *keys: object) -> bool:
    """Whether an object only gathers some columns under one name."""
    return bool(keys) and name != "rules" and not is_labelled(keys)


def _roles_of_a_pair(name: str, value: Any, record: Mapping[Any, Any]) -> tuple[str, ...]:
    """Those of both sides' numbers in one battle, as in "start": [7, 5], "end": [2, 0]."""
    is_a_pair = could_be_dice(value) and len(value) == 2
    are_whole = is_a_pair and all(as_cell(e).removesuffix(".0").isdecimal() for e in value)
    return _pairs_in(*record).get(name, ()) if are_whole else ()


@lru_cache(maxsize=256)
def _pairs_in(*keys: object) -> dict[str, tuple[str, ...]]:
    """A lone pair could be the results of two battles, so there must be another, or a winner."""
    named = ((str(key), " ".join(words_of(str(key)))) for key in keys)
    pairs = {name: _PAIRS[said] for name, said in named if said in _PAIRS}
    pairs = {name: roles for name, roles in pairs.items() if roles != ARMIES or _BEGUN(name)}
    own = {role_of(str(key)) for key in keys}
    if any(own.intersection(roles) for roles in pairs.values()):
        return {}  # then they are something else, such as places on a map
    return pairs if len(pairs) + (not own.isdisjoint(WINNERS)) > 1 else {}


def _is_a_round(record: Mapping[Any, Any]) -> bool:
    return _name_a_round(tuple(record)) or _has_throws(record)


@lru_cache(maxsize=256)
def _name_a_round(keys: tuple[object, ...]) -> bool:
    """Whether keys name both sides' dice, or their losses beside a bare "attacker" and so on."""
    roles = {role_of(str(key)) for key in keys}
    is_thrown = roles >= {*THROWS} or roles >= {*DICE} or {*keys} >= {*THROWS}
    return is_thrown or roles >= {*LOSSES, *ARMIES}


def _has_throws(record: Mapping[Any, Any]) -> bool:
    """Whether its only lists are two, under no name that we know, that could be faces."""
    lists = {str(key): each for key, each in record.items() if type(each) is list}
    if len(lists) != 2 or any(map(role_of, lists)) or len(record) < 4:
        return False
    return all(0 < len(each) <= 3 and all(map(_is_a_face, each)) for each in lists.values())


def _is_a_face(value: Any) -> bool:
    return isinstance(value, str | float | int) and value in _FACES


def _is_a_log(name: str, value: Any) -> bool:
    """Whether a list holds records, under a name that could also mean a logarithm or a timing."""
    has_records = isinstance(value, list) and isinstance(plain(value[0]), Mapping)
    return (has_records and name.lower().endswith("log")) or is_a_dice_log(value)


def is_a_dice_log(value: Any) -> bool:
    first = plain(value[0]) if isinstance(value, list) else None
    cells = flatten(first, 1)[0].values() if isinstance(first, Mapping) else ()
    return any(re.fullmatch(r"\[\d[\d ]*\]", cell) for cell in cells)


@lru_cache(maxsize=256)
def _names_dice(name: str) -> bool:
    return role_of(name) in _OF_DICE or name.lower() in THROW_NAMES


def could_be_dice(value: Any) -> bool:
    if not isinstance(value, list) or len(value) > limits.DICE:
        return False
    return _SCALARS.issuperset(map(type, value)) or not any(map(is_nested, value))


def plain(value: Any) -> Any:
    """A named tuple or a dataclass as a dict, and any other sequence as a list."""
    if type(value) is dict:
        return value
    if is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in fields(value)}
    if isinstance(value, tuple):
        return value._asdict() if hasattr(value, "_asdict") else list(value)
    if isinstance(value, np.ndarray | np.void):
        names, items = value.dtype.names, value.tolist()
        return dict(zip(names, items, strict=True)) if names and not value.shape else items
    return value


def is_nested(value: object) -> bool:
    return isinstance(value, _NESTING) and len(value) > 0


def as_cell(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, list | tuple):
        return _listed(["..." if is_nested(each) else each for each in value[:20]])
    if isinstance(value, int):
        return quote(value) if value.bit_length() > 100 else str(value)
    return quote(value) if is_nested(value) else str(value)


def _listed(items: Iterable[object]) -> str:
    return f"[{' '.join(map(str, items))}]"
