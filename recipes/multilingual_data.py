"""What `multilingual` learns from besides English: M-ABSA, enriched by the teacher, and reviews."""

from dataclasses import replace

from alignment import Alignment, word_states
from feedback_data import drawn
from open_data import allowed
from parallel_sentences import LANGUAGES, as_example, read_lines
from written_sentences import REVIEWS, read_written

from arde.core.types import Clause, Example, overlap
from arde.text.clauses import tidy_clause
from arde.text.passages import split_examples
from arde.training.splitting import fingerprint, hold_out

TRANSLATED_SHARE = 0.45  # each sentence comes in ten translations
_DEVELOPMENT_EVERY = 2  # of the lines of M-ABSA's dev files
_MAX_BYTES = 480
_WINDOW = 30  # letters in a row that two sentences share only if they are one


def development_lines(language):
    return read_lines(language, "dev")[::_DEVELOPMENT_EVERY]


def _training_lines(language):
    dev = read_lines(language, "dev")
    del dev[::_DEVELOPMENT_EVERY]
    return read_lines(language, "train") + dev


def apart_from_m_absa(examples):
    """Leave out its test and development sentences. ROAST has most of them, cut in other places."""
    keys = {fingerprint(line.text) for line in read_lines("en", "test") + development_lines("en")}
    windows = {key[i : i + _WINDOW] for key in keys for i in range(max(1, len(key) - _WINDOW + 1))}

    def known(key):
        return any(key[i : i + _WINDOW] in windows for i in range(max(1, len(key) - _WINDOW + 1)))

    return [example for example in examples if not known(fingerprint(example.text))]


def _enriched(line, teacher):
    """Return an English line with the teacher's clauses, opinions and further aspects."""
    gold = as_example(line)
    read = teacher.label_one(Example(text=line.text, targets=(), exhaustive=False))
    # A line with no label at all was often skipped, so it says nothing about its aspects.
    tagged = False if line.labels else None
    further = [
        replace(target, tagged=target.tagged and tagged)
        for target in read.targets
        if not any(overlap(target.span, known.span) for known in gold.targets)
    ]
    targets = (*teacher.with_opinions(gold).targets, *further)
    return replace(gold, targets=targets, clauses=read.clauses)


def _carried(english, translated, alignment):
    """Return a translation with its own terms, and all else from the English sentence."""
    targets = {target.span: target for target in translated.targets}
    for source in english.targets:
        if place := alignment.span(source.span):
            start, end = next((span for span in targets if overlap(span, place)), place)
            known = targets.get((start, end))
            opinions = [alignment.span(span) for span in source.opinions or ()]
            if not known or (source.tagged and known.sentiment is source.sentiment):
                found = tuple(opinions) if opinions and all(opinions) else None
                # Where the translation lost a term, the alignment is too rough to teach its edges.
                tagged = source.tagged if known or not source.tagged else None
                targets[start, end] = replace(
                    source, start=start, end=end, opinions=found, tagged=tagged
                )
    clauses = english.clauses and alignment.clauses(english.clauses)
    if clauses is None:
        chances = map(max, zip(*(clause.chances for clause in english.clauses), strict=True))
        span = tidy_clause(translated.text, 0, len(translated.text))
        clauses = (Clause(*span, *chances, exact=False),)
    return replace(translated, targets=tuple(map(targets.get, sorted(targets))), clauses=clauses)


def translations(teacher, aligner):
    """Return M-ABSA's training sentences in each language, by line. None is unusable."""
    lines = _training_lines("en")
    usable = {e.text for e in apart_from_m_absa(allowed(map(as_example, lines)))}
    kept = [i for i, line in enumerate(lines) if line.text in usable and _fits(line)]
    teacher.read(lines[i].text for i in kept)
    made = {"en": [_enriched(lines[i], teacher) for i in kept]}
    sources = word_states(aligner, [example.text for example in made["en"]])
    for language in LANGUAGES[1:]:
        lines = _training_lines(language)
        own = [lines[i] for i in kept]
        states = word_states(aligner, [line.text[:_MAX_BYTES] for line in own])
        made[language] = [
            _carried(english, as_example(line), Alignment(source, target, line.text))
            if _fits(line)
            else None
            for english, line, source, target in zip(made["en"], own, sources, states, strict=True)
        ]
    return made


def _fits(line):
    return 0 < len(line.text.encode()) <= _MAX_BYTES


def written_in(language):
    """Return the model-labelled reviews to train on, and those for development."""
    files = sorted((REVIEWS / "languages").glob(f"{language}*.txt"))
    return hold_out(read_written(*files), seed=1)


def other_languages(translated):
    """Return training and development sentences, from what `translations` made."""
    train, dev = [*translated["en"]], []
    for index, language in enumerate(LANGUAGES[1:]):
        reviews, aside = map(split_examples, written_in(language))
        train += [*drawn(filter(None, translated[language]), TRANSLATED_SHARE), *reviews]
        train += drawn(reviews, 0.5)
        dev += [
            *aside,
            *map(as_example, filter(_fits, development_lines(language)[index % 4 :: 4])),
        ]
    return train, dev
