"""What differs between writing systems: where words part, and which marks end what."""

import re
import unicodedata

# For character classes. Thai, Lao, Japanese and Chinese put no spaces between words.
UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
ARABIC_VOWELS = "\u064b-\u0652\u0670"
# Chinese, Japanese, Arabic and Indic punctuation. Unlike the Latin, none also stands in numbers.
STOPS, PAUSES = "。！？؟।", "，；、،؛"
OPENERS = "¡¿"

_UNSPACED = re.compile(f"[{UNSPACED}]")


def parts_words(char: str) -> bool:
    """Return whether a word may start or end beside this character with no space."""
    return unicodedata.category(char)[0] == "P" or bool(_UNSPACED.match(char))
