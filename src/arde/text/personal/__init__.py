"""Masking personal data, without moving a single character."""

from collections.abc import Collection

from arde.text.personal.addresses import email_addresses, street_addresses
from arde.text.personal.names import people_named
from arde.text.personal.numbers import long_numbers

MASK = "•"


def mask(text: str, names: Collection[str] = ()) -> str:
    """Return the text at the same length, with each character of personal data as MASK.

    `names` are those of the text's author. Masking the result again changes nothing.
    """
    while spans := [
        *email_addresses(text),
        *street_addresses(text),
        *long_numbers(text),
        *people_named(text, names),
    ]:
        characters = list(text)
        for start, end in spans:
            characters[start:end] = MASK * (end - start)
        text, before = "".join(characters), text
        if text == before:
            break
    return text
