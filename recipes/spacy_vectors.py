"""Write a spaCy pipeline's word vectors as a GloVe-style text file, for `--vectors`.

Usage, with spaCy installed: python recipes/spacy_vectors.py en_core_web_lg en_core_web_lg.txt
"""

import sys
from pathlib import Path

import spacy


def main(pipeline, output):
    vocabulary = spacy.load(pipeline).vocab
    vectors = vocabulary.vectors
    numbers = " ".join(["%.5g"] * vectors.shape[1])
    with Path(output).open("w", encoding="utf-8") as file:
        for key, row in vectors.key2row.items():
            word = vocabulary.strings[key]
            if word.split() == [word]:
                file.write(f"{word} {numbers % tuple(vectors.data[row].tolist())}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
