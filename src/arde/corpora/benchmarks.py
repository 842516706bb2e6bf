"""The public benchmarks by name: where they lie, their terms, and their download."""

import csv
import os
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path

from arde.core.errors import ArdeError
from arde.core.files import cache_folder
from arde.core.types import Example
from arde.corpora import read_labelled
from arde.corpora.labels import LabelMap

GITHUB = "https://raw.githubusercontent.com"
_SEMEVAL_TERMS = "Reported as non-commercial, with no redistribution. ARTS states no terms."


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    about: str
    credit: str
    terms: str
    splits: dict[str, str]  # name -> pattern of its files
    other_files: tuple[str, ...] = ()


def _semeval(domain: str, stem: str, short: str) -> Benchmark:
    return Benchmark(
        about=f"SemEval-2014 {domain} sentences, and their adversarial ARTS variants",
        credit="Pontiki et al. 2014; Li et al. 2021; Xing et al. 2020",
        terms=_SEMEVAL_TERMS,
        splits={
            "train": f"semeval14-split/{short}_train.json",
            "dev": f"semeval14-split/{short}_dev.json",
            "full-train": f"semeval14/{stem}_Train_v2_Implicit_Labeled.xml",
            "test": f"semeval14/{stem}_Test_Gold_Implicit_Labeled.xml",
            "arts": f"arts/{short}_test_enriched.json",
        },
        other_files=(f"arts/{short}_results.csv",),
    )


BENCHMARKS = {
    "laptop": _semeval("laptop", "Laptops", "laptop"),
    "restaurant": _semeval("restaurant", "Restaurants", "rest"),
    "mams": Benchmark(
        about="Restaurant sentences, each with differing sentiments",
        credit="Jiang et al. 2019",
        terms="Apache-2.0",
        splits={
            "train": "mams/atsa/train.xml",
            "dev": "mams/atsa/val.xml",
            "test": "mams/atsa/test.xml",
        },
        other_files=("mams/acsa/*",),
    ),
    "dmaste": Benchmark(
        about="Whole Amazon reviews in eight domains, with opinion words",
        credit="NJUNLP",
        terms="MIT",
        splits={split: f"dmaste/*/{split}.txt" for split in ("train", "dev", "test")},
    ),
    "feedback": Benchmark(
        about="Reviews and comments from which recipes/ teach and measure findings",
        credit="Chebolu et al. 2024; Wu et al. 2025; The Strategy Unit; Dąbrowski et al.; "
        "Toledo-Ronen et al. 2022; Kontonatsios et al. 2023; Wei et al. 2023; "
        "Casanueva et al. 2020",
        terms="ROAST, M-ABSA and TSA-MD Apache-2.0; FABSA states none, so it only measures; "
        "Banking77 CC BY 4.0; the rest MIT",
        splits={},
        other_files=(
            "roast/*",
            "m-absa/*",
            "dmaste-unlabelled/*",
            "nhs-fft/*",
            "app-is22/*",
            "tsa-md/*",
            "fabsa/*",
            "mini-bar/*",
            "banking77/*",
        ),
    ),
}


def _sources(*patterns: str) -> list[dict[str, str]]:
    with Path(__file__).with_name("sources.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return [row for row in rows if any(fnmatch(row["file"], p) for p in patterns)]


def _all_sources(name: str) -> list[dict[str, str]]:
    if name not in BENCHMARKS:
        raise ArdeError(f"There is no benchmark {name!r}. Choose from {', '.join(BENCHMARKS)}.")
    return _sources(*BENCHMARKS[name].splits.values(), *BENCHMARKS[name].other_files)


def data_folder(chosen: Path | None = None) -> Path:
    return chosen or Path(os.environ.get("ARDE_DATA") or cache_folder() / "data")


def is_present(name: str, folder: Path) -> bool:
    return all((folder / row["file"]).is_file() for row in _all_sources(name))


def download(name: str, folder: Path, mirror: str = GITHUB) -> None:
    """Fetch a benchmark's files. A file that already has the right checksum is left alone."""
    import pooch

    pooch.get_logger().setLevel("WARNING")
    for row in _all_sources(name):
        url = f"{mirror.rstrip('/')}/{row['github_repository']}/{row['commit']}/{row['path']}"
        target = folder / row["file"]
        try:
            pooch.retrieve(url, f"sha256:{row['sha256']}", target.name, target.parent)
        except OSError as error:
            raise ArdeError(
                f"Could not fetch {url} into {target}: {error}. Try again, or point --data-dir "
                "at a local copy."
            ) from None
        except ValueError:
            raise ArdeError(
                f"{url} does not match its pinned checksum, so it was not kept. Try again, or "
                "use another --mirror."
            ) from None


def resolve(source: str, data_dir: Path | None = None) -> list[Path]:
    """The files of a path, or of a name such as `mams:train`."""
    name, colon, split = source.partition(":")
    if name not in BENCHMARKS or not BENCHMARKS[name].splits or Path(source).exists():
        return [Path(source)]
    splits = BENCHMARKS[name].splits
    if not colon or split not in splits:
        choices = ", ".join(f"{name}:{split}" for split in splits)
        raise ArdeError(f"{source!r} names no part of that benchmark. Choose from {choices}.")
    paths = [data_folder(data_dir) / row["file"] for row in _sources(splits[split])]
    for path in paths:
        if not path.is_file():
            raise ArdeError(
                f"{source} needs {path}, which is missing. Run `arde data --download {name}`, "
                "or point --data-dir or ARDE_DATA at a local copy."
            )
    return paths


def load_examples(
    *sources: str, data_dir: Path | None = None, labels: LabelMap | None = None
) -> list[Example]:
    paths = [path for source in sources for path in resolve(source, data_dir)]
    return [example for path in paths for example in read_labelled(path, labels)]
