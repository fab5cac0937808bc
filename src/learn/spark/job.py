"""Trains a Phrasewise model on Apache Spark.

    phrasewise spark job > job.py
    spark-submit job.py CORPUS... [the options of `phrasewise train`]

Every machine needs the same `phrasewise` on its PATH (or set PHRASEWISE to its path), and the
corpus at the same paths. This file only moves lines: the method is all in the program.
"""

import os
import shlex
import subprocess
import sys
from pathlib import Path

from pyspark import RDD, SparkContext

PROGRAM = os.environ.get("PHRASEWISE", "phrasewise")


def through(lines: "RDD[str]", role: str, task: Path, arguments: list[str]) -> "RDD[str]":
    """Pipes each partition through one role. Without checkCode, a crash would pass for no data."""
    # An executor keeps the files added to the job in its working folder. In local mode, it shares
    # the driver's files instead.
    place = task if str(lines.context.master).partition("[")[0] == "local" else Path(task.name)
    return lines.pipe(shlex.join([PROGRAM, "spark", role, str(place), *arguments]), checkCode=True)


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
                case ["file", path]:
                    files.append(path)
                case ["pass", task]:
                    print(*run_pass(spark, files, Path(task)), "", sep="\n", file=driver.stdin, flush=True)
                case _:
                    print(line, end="")
    return driver.returncode


if __name__ == "__main__":
    sys.exit(main())
