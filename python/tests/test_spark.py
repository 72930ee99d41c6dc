"""Spark, on a cluster of two worker processes on the loopback address."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path
from subprocess import check_output

import pyspark
import pytest
from conftest import Command
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

import digitsort
import digitsort.spark

pytestmark = pytest.mark.spark


@pytest.fixture(scope="module")
def spark(tmp_path_factory: pytest.TempPathFactory) -> Iterator[SparkSession]:
    scratch = str(tmp_path_factory.mktemp("spark"))
    os.environ.update(
        PYSPARK_PYTHON=sys.executable,
        SPARK_HOME=str(Path(pyspark.__file__).parent),
        SPARK_LOCAL_IP="127.0.0.1",
        SPARK_LOCAL_HOSTNAME="localhost",
        SPARK_LOCAL_DIRS=scratch,
    )
    settings = {
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.warehouse.dir": scratch,
        "spark.ui.enabled": "false",
        "spark.scheduler.minRegisteredResourcesRatio": "1",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "300s",
        "spark.cores.max": "2",
        # The JVMs live too briefly to gain from their optimising compiler.
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        "spark.executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
    }
    builder = SparkSession.builder.master("local-cluster[2,1,1024]").config(map=settings)
    with builder.getOrCreate() as session:
        yield session


def test_order_by_agrees_with_the_command(
    spark: SparkSession, names: list[str], command: Command
) -> None:
    frame = spark.createDataFrame([(None,), *zip(names)], "id string")
    rows = frame.orderBy(digitsort.keys(F.col("id"), decimal=True).asc_nulls_last()).collect()
    assert [row.id for row in rows] == [*command(names, "--decimal"), None]
    # The driver counts as one.
    assert spark.sparkContext._jsc.sc().getExecutorMemoryStatus().size() == 3
    with pytest.raises(TypeError, match="sort by keys"):
        digitsort.ranks(F.col("id"))


def test_the_jobs_parts_are_the_commands_output(
    spark: SparkSession,
    names: list[str],
    program: str,
    tmp_path: Path,
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    texts = [
        "".join(f"{name}\n" for name in names).encode() + b"bad \xff9\nlone\rCR\nNUL\0\nno end",
        "\ufeffcrlf 10\r\ncrlf 9\r\ncrlf 9\t\r\ncrlf é\r\n".encode() + b"crlf \xff\xc3\r\n",
        b"",
    ]
    inputs = [str(tmp_path / f"{index}.txt") for index in range(len(texts))]
    for path, text in zip(inputs, texts, strict=True):
        Path(path).write_bytes(text)

    # The job joins the running session, and ends it.
    options = ["--order", "version", *inputs]
    monkeypatch.setattr(sys, "argv", ["job", "-o", str(tmp_path / "out"), "--parts", "3", *options])
    digitsort.spark.main()
    parts = [part.read_bytes() for part in sorted((tmp_path / "out").glob("part-*"))]
    assert len(parts) == 3
    assert b"".join(parts) == check_output([program, *options])
