"""Trains a Phrasewise model on Apache Spark.

    phrasewise spark job > job.py
    spark-submit job.py CORPUS... [the options of `phrasewise train`]

Every machine needs the same `phrasewise` on its PATH (or set PHRASEWISE to its path), and the
corpus at the same paths. This file only moves lines: the method is all in the program.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import RDD, SparkContext, SparkFiles

PROGRAM = os.environ.get("PHRASEWISE", "phrasewise")


def through(lines: "RDD[str]", role: str, task: Path, arguments: list[str]) -> "RDD[str]":
    """Passes each partition through one role. `RDD.pipe` would not give it the executor's PATH."""

    def run(partition: Iterable[str]) -> Iterator[str]:
        command = [PROGRAM, "spark", role, SparkFiles.get(task.name), *arguments]
        with tempfile.TemporaryFile("w+") as given:
            given.writelines(f"{line}\n" for line in partition)
            given.seek(0)
            with subprocess.Popen(command, stdin=given, stdout=subprocess.PIPE, text=True) as program:
                yield from (line.rstrip("\n") for line in program.stdout or [])
        if program.returncode:
            raise subprocess.CalledProcessError(program.returncode, command)

    return lines.mapPartitions(run)


def run_pass(spark: SparkContext, files: list[str], task: Path) -> list[str]:
    """Maps the files, brings each bucket's lines together, and sums them."""
    spark.addFile(str(task))
    tasks = min(len(files), 4 * spark.defaultParallelism)
    mapped = through(spark.parallelize(files, tasks), "map", task, sys.argv[1:])
    buckets = mapped.keyBy(lambda line: int(line.partition("\t")[0])).partitionBy(tasks)
    return through(buckets.values(), "sum", task, []).collect()


def main() -> int:
    """Does what the driver asks, until it has published the model or failed."""
    files: list[str] = []
    command = [PROGRAM, "spark", "drive", *sys.argv[1:]]
    with (
        SparkContext(appName="phrasewise train") as spark,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as driver,
    ):
        assert driver.stdin and driver.stdout
        for line in driver.stdout:
            match line.rstrip("\n").split("\t", 1):
                case ["file", file]:
                    files.append(file)
                case ["pass", task]:
                    print(*run_pass(spark, files, Path(task)), "", sep="\n", file=driver.stdin, flush=True)
                case _:
                    print(line, end="")
    return driver.returncode


if __name__ == "__main__":
    sys.exit(main())
