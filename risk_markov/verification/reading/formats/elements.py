"""XML, as the records that JSON would give."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

from risk_markov.base.errors import RiskError
from risk_markov.verification.reading.formats.decoding import LONGEST_VALUE

IS_XML = re.compile(r"\s*<\?xml (?![^>]*>\s*<(?:!DOCTYPE )?html)").match

_DEEPEST = 20


def xml_record(blocks: Iterator[str]) -> Any:
    """The root element. Attributes and children are fields, and a tag that recurs is a list."""
    text = ""
    for block in blocks:
        if len(text := text + block) > LONGEST_VALUE:
            raise RiskError(f"The XML is over {LONGEST_VALUE:,} characters, the limit. Use CSV.")
    if "<!ENTITY" in text:  # they can multiply a text many times over
        raise RiskError("The XML declares entities. Write their values out.")
    try:
        return _value(ElementTree.fromstring(text.lstrip()), 0)
    except ElementTree.ParseError as error:
        raise RiskError(f"The XML is not valid: {error}. Mend it, or give a `pattern`.") from None


def _value(element: ElementTree.Element, depth: int) -> Any:
    text = (element.text or "").strip()
    if depth > _DEEPEST or not (element.attrib or len(element)):
        return text
    children = defaultdict(list)
    for child in element:
        children[child.tag.rpartition("}")[2]].append(_value(child, depth + 1))
    fields = {tag: each if each[1:] else each[0] for tag, each in children.items()}
    own = {"value": text} if text else {}
    return element.attrib | fields | own
