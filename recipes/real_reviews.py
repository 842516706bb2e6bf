"""The real reviews that may train shipped weights, as whole texts, by source."""

import random
from functools import cache

from feedback_data import lines_of, many_domains, roast, starred_texts, table, typed
from python_calamine import CalamineWorkbook

from arde.corpora.benchmarks import data_folder, load_examples
from arde.training.splitting import fingerprint


def _apps():
    paths = sorted(data_folder().glob("app-is22/unlabelled/*.xlsx"))
    sheets = (CalamineWorkbook.from_path(path).get_sheet_by_index(0) for path in paths)
    return [str(row[2]) for sheet in sheets for row in sheet.to_python()[1:]]


def _wearables():
    rows = table("mini-bar/huawei.en.csv")
    return [row["data"] for row in rows if row["irrelevant"] == "0"]


def _products(*ratings):
    starred = starred_texts()
    return [typed(words) for stars in ratings for words in starred[stars]]


def _patients():
    first, second = table("nhs-fft/phase1.csv"), table("nhs-fft/v6framework_230831.csv")
    return [row["feedback"] for row in first if row["criticality"].startswith("-")] + [
        row["FFT answer"] for row in second if row["Comment sentiment"][:1] in ("3", "4", "5")
    ]


def _stays_and_courses():
    return [e.text for e in roast()[0] if any(clause.complaint for clause in e.clauses)]


def _measured():
    """Return the fingerprints of the texts that some benchmark scores."""
    texts = [example.text for example in load_examples("dmaste:dev", "dmaste:test")]
    texts += [line.partition("####")[0] for line in lines_of("roast/*/test.txt")]
    texts += [row["FFT answer"] for row in table("nhs-fft/v6framework_230831.csv")[::5]]
    return set(map(fingerprint, texts))


@cache
def real_reviews():
    """Return each source's distinct texts, shuffled, less any that a benchmark scores."""
    sources = {
        "apps": _apps(),
        "wearables": _wearables(),
        "products": _products(1, 2, 3),
        "liked-products": _products(4, 5),
        "patients": _patients(),
        "stays-and-courses": _stays_and_courses(),
        "services": many_domains(),
        "banking": [row["text"] for row in table("banking77/train.csv")],
    }
    measured, reviews = _measured(), {}
    for source, texts in sources.items():
        distinct = {fingerprint(text): text for text in texts}
        reviews[source] = [text for key, text in distinct.items() if key not in measured]
        random.Random(1).shuffle(reviews[source])
    return reviews
