import random

from planted import studied, year_of_reviews

from arde.codebook.assign import Prototypes, assign
from arde.codebook.book import Codebook
from arde.codebook.reassign import Assigner
from arde.codebook.segments import COMPLAINT
from arde.editing import split


def test_matching_only_what_could_move_gives_what_matching_all_does():
    study, rng = studied(year_of_reviews(300)), random.Random(0)
    embeddings, segments = study.embeddings, study.feedback.corpus.segments
    assigner, books = Assigner(segments, lambda: embeddings), [Codebook.open(study.book)]
    split(books[0], study, embeddings, study.problems[0].id)
    books.append(study.book)
    for _ in range(80):
        book = Codebook.open(rng.choice(books[-3:] + books[:1]))  # going back is an undo
        text, ids = rng.choice(segments).phrase.text, rng.sample(list(book.problems), 2)
        match rng.randrange(5):
            case 0:
                book.add(text)
            case 1:
                book.themes[book.add_theme(text)].round = rng.choice([1, 9])
            case 2:
                book.merge(ids)
            case _:
                book.assign(text, rng.choice([None, *ids]))
        books.append(book)
        asked = rng.choice([segments, [*segments, rng.choice(segments)._replace(kind=COMPLAINT)]])
        expected = assign(Prototypes.of(book, embeddings), asked, embeddings)
        assert assigner.assign(book, asked) == expected
