"""One job from files to results, with its progress, its cancelling, and each finding's codes."""

import csv
import weakref
from dataclasses import replace

import pytest

import arde
from arde.analysis.run import OnError, Run
from arde.results import StoredResults
from arde.tables import ReadOptions
from arde.workflow.job import Analysis, Job, run_job
from arde.workflow.progress import CancelledError, Monitor, Stage

REVIEWS = "I was charged twice.", "They charged my card twice.", "The soup is lovely."


@pytest.fixture
def source(tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(REVIEWS))
    return tmp_path / "a.txt"


def job_for(source, nlp, resume=False):
    options = {"reading": ReadOptions(), "requests": None, "on_error": OnError.STOP}
    run = Run(sources=[str(source)], resume=resume, **options)
    analysis = Analysis(run=run, open_model=lambda: nlp)
    return Job(source=analysis, results=source.with_suffix(".csv"))


@pytest.mark.weights
def test_a_job_tells_its_stages_and_codes_each_finding(source, nlp):
    stages = []
    study = run_job(job_for(source, nlp), Monitor(lambda stage, *_: stages.append(stage))).study
    assert list(dict.fromkeys(stages)) == [s for s in Stage if s is not Stage.CODING]
    with source.with_suffix(".csv").open(encoding="utf-8-sig") as file:
        codes = [(line["theme"], line["problem"]) for line in csv.DictReader(file)]
    [first] = study.answers.fix_first
    assert codes[:2] == [(first.theme, first.problem)] * 2
    assert (bool(codes[2][0]), codes[2][1]) == (True, "")


def test_a_job_frees_its_own_model_before_it_opens_the_clause_encoder(source):
    sessions, held = weakref.WeakSet(), {}

    def open_model():
        nlp = arde.load()
        sessions.add(nlp.scorer.session)
        return nlp

    job = job_for(source, None)
    job = replace(job, source=replace(job.source, open_model=open_model))
    run_job(job, Monitor(lambda stage, *_: held.setdefault(stage, len(sessions))))
    assert (held[Stage.ANALYSING], held[Stage.EMBEDDING]) == (1, 0)


@pytest.mark.parametrize("when", [Stage.ANALYSING, Stage.EMBEDDING, Stage.GROUPING])
def test_a_cancelled_job_writes_no_output_and_can_go_on(source, nlp, when):
    monitor = Monitor(lambda stage, *_: stage is when and monitor.cancel.set())
    with pytest.raises(CancelledError):
        run_job(job_for(source, nlp), monitor)
    assert [path.name for path in source.parent.glob("a.csv*")] == ["a.csv.partial"]
    assert run_job(job_for(source, nlp, resume=True)).records == 3


@pytest.mark.weights
def test_insights_writes_the_results_again_under_an_edited_codebook(cli, source, nlp, tmp_path):
    results, path, again = tmp_path / "a.jsonl", tmp_path / "t.toml", tmp_path / "b.jsonl"
    arde.analyze_file(source, results, nlp=nlp)
    [first] = arde.find_insights(results, save_topics=path).fix_first
    book = arde.Codebook.open(path)
    book.rename(first.id, "double billing")
    book.save(path)
    assert cli("insights", results, "--topics", path, "-o", again).code == 0
    problems = [f.problem for record in StoredResults(again) for f in record.findings]
    assert problems == ["double billing", "double billing", None]
