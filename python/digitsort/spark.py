"""A Spark job that sorts text files into parts which, joined, are the command's output."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import TYPE_CHECKING

from digitsort import keys

if TYPE_CHECKING:
    from pyspark.sql import SparkSession


def sort_files(
    spark: SparkSession,
    inputs: Sequence[str],
    output: str,
    *,
    order: str = "natural",
    parts: int | None = None,
) -> None:
    """Write the lines of ``inputs`` to the new folder ``output``, in at most ``parts`` files."""
    from pyspark.sql import functions

    line = functions.col("value")
    # As bytes, a line need not be UTF-8. A CR at its end is kept, but is no part of the name.
    raw = line.cast("binary")
    name = functions.substr(
        raw, functions.lit(1), functions.length(raw) - line.endswith("\r").cast("int")
    )
    lines = spark.read.text(list(inputs), lineSep="\n").withColumn("key", keys(name, order=order))
    ranges = lines.repartitionByRange(parts, "key") if parts else lines.repartitionByRange("key")
    ranges.sortWithinPartitions("key").select(line).write.text(output, lineSep="\n")


def main() -> None:
    from pyspark.sql import SparkSession

    parser = argparse.ArgumentParser(prog="digitsort.spark", description=__doc__)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="a file, folder or glob")
    parser.add_argument("-o", "--output", required=True, help="the new folder for the parts")
    parser.add_argument("--order", default="natural", help="such as semver, or natural,decimal")
    parser.add_argument("--parts", type=int, help="how many parts [default: as Spark chooses]")
    arguments = parser.parse_args()
    try:
        keys([], order=arguments.order)
    except ValueError as error:
        parser.error(str(error))
    with SparkSession.builder.appName("digitsort").getOrCreate() as spark:
        sort_files(spark, **vars(arguments))


if __name__ == "__main__":
    main()
