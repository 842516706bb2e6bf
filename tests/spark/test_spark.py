"""Real Spark, with two executor processes on loopback."""

import os
import shutil
import sys

import pyspark
import pytest
from pyspark.sql import SparkSession

import arde
import arde.spark

TEXTS = [
    "Great food, slow service.",
    None,
    "",
    "🙂 The waitress was rude.",
    "the soup is awful.",
] * 8


@pytest.fixture(scope="module")
def spark(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("spark")
    os.environ.update(
        SPARK_HOME=pyspark.__path__[0],
        SPARK_SCALA_VERSION="2.13",
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="127.0.0.1",
        PYSPARK_PYTHON=sys.executable,
    )
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.ui.enabled": "false",
        "spark.sql.warehouse.dir": str(scratch),
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "120s",
        "spark.cores.max": "2",
    }
    session = (
        SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings).getOrCreate()
    )
    yield session
    session.stop()


@pytest.fixture
def reviews(spark):
    return spark.createDataFrame(list(enumerate(TEXTS)), "id int, text string").repartition(6)


def in_spark(frame):
    return [
        row.aspects and [(a.term, a.start, a.sentiment, a.confidence, a.topic) for a in row.aspects]
        for row in sorted(frame.collect())
    ]


def in_process(nlp):
    return [
        None
        if text is None
        else [(a.term, a.start, a.sentiment, a.confidence, a.topic) for a in nlp(text).aspects]
        for text in TEXTS
    ]


def test_results_equal_one_process_and_each_worker_loads_once(reviews):
    topics = {"staff": ["waiter"]}
    frame = arde.spark.analyze(reviews, "text", topics=topics)
    assert frame.columns == ["id", "text", "aspects", "aspects_error"]
    assert in_spark(frame) == in_process(arde.load(topics=topics))

    def probe(batches):
        """Marks the model that this worker holds, and tells whether it was marked already."""
        import pyarrow

        list(batches)
        for model in arde.spark._loaded.values():
            marked, model.marked = hasattr(model, "marked"), True
            yield pyarrow.record_batch([[os.getpid()], [marked], [model.scorer.threads]], names)

    names = ["pid", "marked", "threads"]
    workers = reviews.mapInArrow(probe, "pid long, marked boolean, threads long")
    first = {worker.pid for worker in workers.collect()}
    frame.select("aspects").collect()
    again = [worker for worker in workers.collect() if worker.pid in first]
    assert len(first) >= 2
    assert {(worker.marked, worker.threads) for worker in again} == {(True, 1)}


def test_a_custom_folder_reaches_the_executors(reviews, toy_model, tmp_path):
    folder = shutil.copytree(toy_model, tmp_path / "model")
    frame = arde.spark.analyze(reviews, "text", model=folder)
    shutil.rmtree(folder)  # so the executors cannot read it from this machine's disk
    assert in_spark(frame) == in_process(arde.load(toy_model))


def test_a_bad_row_fails_alone_and_a_bad_call_at_once(reviews):
    rows = sorted(arde.spark.analyze(reviews, "text", aspects=[(6, 10)]).collect())
    assert rows[0].aspects[0].term == "food"
    assert "outside the text" in rows[2].aspects_error
    with pytest.raises(arde.ArdeError, match="no string column 'id'"):
        arde.spark.analyze(reviews, "id")


def test_findings_and_language_beside_dotted_and_repeated_names(spark):
    texts = ["Great food, slow service, and we waited an hour for the bill.", None]
    frame = spark.createDataFrame([(1, text, 2) for text in texts], "a int, b string, c int")
    frame = frame.toDF("id", "reviews.text", "id").coalesce(1)
    result = arde.spark.analyze(frame, "reviews.text", findings="said", language="x.y")
    assert result.columns == [*frame.columns, "aspects", "aspects_error", "said", "x.y"]
    full, blank = result.collect()
    assert (full[:3], full["x.y"], blank[3:]) == ((1, texts[0], 2), "en", (None,) * 4)
    assert [(f.text, f.sentiment, f.aspect and f.aspect.term) for f in full.said] == [
        (f.text, f.sentiment, f.aspect and f.aspect.term) for f in arde.load()(texts[0]).findings
    ]
    with pytest.raises(arde.ArdeError, match="several columns 'text'"):
        arde.spark.analyze(frame.toDF("text", "text", "id"), "text")


def test_a_codebook_gives_findings_their_theme_and_problem(reviews):
    book = arde.Codebook()
    book.add("staff are rude", theme=book.add_theme("People"))
    frame = reviews.sparkSession.createDataFrame([("The waiter was rude.",)], ["text"])
    [row] = arde.spark.analyze(frame, "text", topics=book, findings="findings").collect()
    assert [(f.theme, f.problem) for f in row.findings] == [("People", "staff are rude")]
