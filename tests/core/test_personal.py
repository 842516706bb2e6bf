"""What is masked, and what stays. Every name and number is invented."""

import random
import re

import pytest

from arde.text.personal import MASK, mask

# Brackets stand around what must be masked.
MASKED = """\
Write to [ann.o'hale+x@mail.example.co.uk].
I am [ann at gmail dot com], or [ann @ hotmail.com], or [ann(at)mail.example]
Ring [07700 900123] or [+44 (0)20 7946 0958] at 9.30
Call [(415) 555-0142], [415.555.0142], [555-0142] or [06.39.98.12.34]
Try [+290 22158] or [030/12345678]
Card [4111 1111 1111 1111] paid £12.50 on 03/04/2026
Cards [4111-1111-1111-1111],[4111111111111111] and the card ending in [1111]
I paid $50 [4111 1111 1111 1111]
IBAN [GB29 NWBK 6016 1331 9268 19], sort code [20-12-34], account [31926819]
Order #[48213] and booking ref [X7K9PQ] and parcel [1Z999AA10123456784]
It went to [12 Invented Lane, Nowhere NW0 0ZZ] by mistake
It went to [Flat 3, 7 old fable road] and then to [1600 Fable Drive, Springfield, IL 62704].
An [Musterstraße 12], not [SW1A 1AA], and [8 rue de la Fable] too
Dr [Zelda Quill] was rude, and [Quill] never rang. Mrs. [O'Hale]'s nurse did.
dr [quill] was late, as was Mr [J. van Orle] and Nurse [Émile]
My name is [Wren Sallow] and I am cross
Lovely. Regards, [Tom Fakename], [tom@example.net]
Fix it. Thanks, [Wren]
Never again. - [Wren Sallow]
""".splitlines()
KEPT = """\
It cost £1,299.99, or $1234567, or 1 250 000 IDR, or Rs. 1500000, or 1000-2000 dollars
From 2026-03-14 10:00:07 to 14.03.2026, 03/14/26 and 01/02/2026-05/02/2026
Open 9.30-10.30 and 0900 hours, in 2019-2020 and in 2021 2022 2023
Version 10.0.19045.3803, v8.9.12.345, build 20260314 and error 0x80070057
My WH-1000XM4, SM-G991B, i7-12700K, RTX 3080 3090, S9 4GB and 1920x1080
I asked 1000000 times and rate it 1 2 3 4 5 6 7
A 2 hour drive, 5 minutes down the road, a 3 Star Place and 2 TB Drive
The dr prescribed it. Dr said no. I miss Dr Pepper and MS Word
Thanks for nothing. Thank you Acme for this. With regards to Delivery, no
I bought it at amazon.com @ 5.30 from @AcmeHelp
""".splitlines()


def plain(marked):
    return re.sub(r"[][]", "", marked)


@pytest.mark.parametrize("marked", MASKED + KEPT)
def test_what_is_masked(marked):
    assert mask(plain(marked)) == re.sub(r"\[(.*?)]", lambda own: MASK * len(own[1]), marked)


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("Tamsin Orle", "This is [tamsin], [ORLE] on the parcel. [Tamsin Orle]'s order is late"),
        ("Will Price", "Price is high and the price will rise, says [Will Price]. Ask for [Will]."),
        ("tamsin_88", "My login [tamsin_88] fails"),
        ("A Google user", "Google lost a user"),
        ("山田", "[山田]です"),
    ],
)
def test_the_authors_own_name(name, marked):
    expected = re.sub(r"\[(.*?)]", lambda own: MASK * len(own[1]), marked)
    assert mask(plain(marked), [name]) == expected


def test_masking_keeps_the_length_and_is_idempotent():
    rng, words = random.Random(0), plain(" ".join(MASKED + KEPT)).split()
    for _ in range(300):
        text = "".join(word + rng.choice([" ", " ", "", "\n"]) for word in rng.sample(words, 12))
        once = mask(text, ["Tom Fakename"])
        assert len(once) == len(text)
        assert mask(once) == mask(once, ["Tom Fakename"]) == once
