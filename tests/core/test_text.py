import pytest
from hypothesis import given
from hypothesis import strategies as st

from arde.text.clauses import text_clauses
from arde.text.cleaning import clean
from arde.text.language import language_of
from arde.text.passages import passages
from arde.text.sentences import sentences
from arde.text.terms import find_terms, fold_term

ANY_TEXT = st.lists(
    st.text(st.characters()) | st.sampled_from(["<br />", "&amp;", ". ", "\n", "&nLt;", "é" * 40])
).map("".join)


@given(ANY_TEXT)
def test_cleaning_moves_nothing(text):
    assert len(clean(text)) == len(text)


@given(ANY_TEXT, st.integers(16, 80))
def test_every_visible_character_is_owned_once_by_a_passage_that_fits(text, limit):
    text = clean(text)
    parts = passages(text, limit)
    owned = [i for part in parts for i in range(part.own_start, part.own_end)]
    assert owned == sorted(set(owned))
    assert {i for i, char in enumerate(text) if not char.isspace()} <= set(owned)
    for part in parts:
        assert part.start <= part.own_start <= part.own_end <= part.end
        assert len(text[part.start : part.end].encode()) <= limit


@pytest.mark.parametrize(
    "expected",
    [
        ["It cost $3.50, e.g. for tea.", "Mr. Lee paid."],
        ["the lid broke.", "never again!", "avoid"],
        ["Nice colour.", "Bad zip."],
        ["أين طلبي؟", "لم يصل بعد."],
        ["¿Dónde está mi pedido?", "¡Qué lento!"],
        ["Отель в г. Москва на ул. Ленина плохой.", "Не советую."],
        ["Hablé con la Sra. López y fue muy amable.", "Volveré."],
        ["Am 3. Mai war das Bad bzw. die Dusche schmutzig.", "nie wieder"],
        ["M. Dupont était très désagréable avec nous.", "Jamais plus."],
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n", "<br />", "\r\n\r\n"])
def test_sentences(expected, gap):
    text = clean(gap.join(expected))
    assert [text[start:end] for start, end in sentences(text)] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("部屋は広いが、朝食が冷たい。残念！", ["部屋は広いが", "朝食が冷たい", "残念"]),
        ("屏幕很好，电池不行。客服呢？", ["屏幕很好", "电池不行", "客服呢"]),
        ("الغرفة نظيفة، الفطور بارد؟", ["الغرفة نظيفة", "الفطور بارد"]),
        ("¡Buen precio, mala calidad!", ["Buen precio", "mala calidad"]),
    ],
)
def test_clauses_of_other_languages(text, expected):
    assert [text[start:end] for start, end in text_clauses(text)] == expected


@pytest.mark.parametrize(
    ("term", "text", "expected"),
    [
        ("battery", "Batteries, a BATTERY", ["Batteries", "BATTERY"]),
        ("dishes", "one dish", ["dish"]),
        ("lens", "both lenses", ["lenses"]),
        ("knife", "the knives", ["knives"]),
        ("app", "apple apps", ["apps"]),
        ("tea", "a tease", []),
        ("new", "the news", []),
        ("wi fi", "Wi-Fi is on", ["Wi-Fi"]),
        ("c++", "C or C++", ["C++"]),
        ("café", "cafe\u0301 and cafe", ["cafe\u0301"]),
        ("battery life", "battery  life; battery. Life", ["battery  life"]),
        ("iade", "İade ve İADE", ["İade", "İADE"]),
        ("ısıtma", "ISITMA yok", ["ISITMA"]),
        ("خدمة", "الطعام جيد والخِدمة بطيئة", ["والخِدمة"]),
    ],
)
def test_terms_match_whole_words_in_any_case_or_number(term, text, expected):
    [spans] = find_terms(text, [term])
    assert [text[start:end] for start, end in spans] == expected


def test_folding_joins_case_plurals_and_determiners():
    assert fold_term("The Batteries") == fold_term("battery") != fold_term("batter")
    assert fold_term("my cookies") == fold_term("Cookie")


def test_nouns_that_the_rules_miss_share_a_key_with_their_plural():
    nouns = ["CPU", "headache", "toothache", "niche", "beanie", "onesie", "leave", "fuse", "chili"]
    pairs = [(noun, f"{noun}s") for noun in nouns] + [("chili", "chilies"), ("leaf", "leaves")]
    assert [pair for pair in pairs if fold_term(pair[0]) != fold_term(pair[1])] == []


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Quality merchandise, fast service!", "en"),
        ("see https://a.test/das-ist-nicht-gut for the broken lid", "en"),
        ("𝐭𝐡𝐞 𝐥𝐢𝐝 𝐛𝐫𝐨𝐤𝐞 ¯\\_(ツ)_/¯", "en"),
        ("Gr8 app", None),
        ("Please optimize for Nougatine.", None),
        ("5/5 👍 \ud83d", None),
        ("El servicio es muy bueno.", "es"),
        ("Obsługa była bardzo niemiła i więcej tu nie wrócę.", "pl"),
        ("Ужасно", "ru"),
        ("Дуже поганий сервіс", "uk"),
        ("iPhone不好用", "zh"),
        ("最悪です", "ja"),
        ("سيء جدا", "ar"),
        ("별로", "ko"),
    ],
)
def test_a_language_is_told_by_words_or_else_by_script(text, language):
    assert language_of(text) == language


def test_a_script_alone_is_read_as_the_models_own_language():
    assert (language_of("最高"), language_of("最高", ["en", "ja"])) == ("zh", "ja")
