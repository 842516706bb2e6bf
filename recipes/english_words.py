"""Write the list of English words, by which a text's language and a plural's noun are told."""

import re
from collections import Counter
from pathlib import Path

from arde.corpora.benchmarks import data_folder, load_examples
from arde.text.english import ENGLISH_WORDS

WRITTEN = Path(__file__).with_name("written")
# Some of the texts are in other languages, so only a sentence with one of these words counts.
ENGLISH = {"and", "the", "this", "with", "you"}
# Few words have two letters, and other languages share most of the rare ones.
LEAST_COUNT, LEAST_COUNT_OF_TWO_LETTERS = 3, 100


def main():
    texts = [example.text for example in load_examples("mams:train", "dmaste:train")]
    written = (path for path in WRITTEN.rglob("*.txt") if path.parent.name != "languages")
    files = [*(data_folder() / "dmaste-unlabelled").glob("*.txt"), *written]
    texts += [path.read_text(encoding="utf-8") for path in files]
    counts = Counter()
    for sentence in re.split(r"[.!?|\n]", "\n".join(texts)):
        if not ENGLISH.isdisjoint(sentence.lower().split()):
            # A word with a capital may be a name, and names are of no language.
            counts.update(re.findall(r"\b(?<!')[a-z]{2,}\b", sentence))
    words = {"a", "i"} | {
        word
        for word, count in counts.items()
        if count >= (LEAST_COUNT if len(word) > 2 else LEAST_COUNT_OF_TWO_LETTERS)
    }
    ENGLISH_WORDS.write_text(" ".join(sorted(words)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
