"""The Spark job, with executors in processes of their own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pyspark
import pytest

# Fails the first time that it is a mapper, after printing some true sums.
FLAKY = """#!/bin/sh
if [ "$2" = map ] && mkdir "{folder}/failed" 2>/dev/null; then "{program}" "$@" | head -n 50; exit 1; fi
exec "{program}" "$@"
"""


@pytest.mark.parametrize("master", ["local-cluster[2,1,1024]", "local[2,2]"])
def test_the_model_equals_one_machines_although_a_task_fails(run, clauses, tmp_path, monkeypatch, master):
    Path("corpus").mkdir()
    for part in range(3):
        # "Rare pair" reaches the threshold only in the sum over the files.
        text = [*clauses(part, 3000, 400), ["Rare", "pair"], ["Rare", "pair"]]
        Path(f"corpus/{part}.txt").write_text(". ".join(map(" ".join, text)))
    Path("corpus/copy.txt").write_text(Path("corpus/1.txt").read_text()[:20_000])
    Path("job.py").write_text(run("spark job"))
    Path("bin").mkdir()
    flaky = tmp_path / "bin/phrasewise"
    flaky.write_text(FLAKY.format(folder=tmp_path, program=os.environ["PHRASEWISE"]))
    flaky.chmod(0o755)
    monkeypatch.delenv("PHRASEWISE")
    options = "corpus --language de --max-words 4"
    environment = {
        "PATH": f"{flaky.parent}:{os.environ['PATH']}",
        "PYSPARK_PYTHON": sys.executable,
        "SPARK_HOME": str(Path(pyspark.__file__).parent),
        "SPARK_LOCAL_IP": "127.0.0.1",
    }
    submit = ["spark-submit", "--master", master, "--conf", "spark.ui.enabled=false", "job.py"]
    subprocess.run([*submit, *options.split(), "--name", "cluster"], check=True, env=os.environ | environment)
    run(f"train {options} --name machine")

    cluster, machine = json.loads(run("models list --format json"))
    assert Path("failed").exists()
    assert cluster["version"] == machine["version"]
    assert json.loads(run("lexicon rare pair --model cluster --method paper --format json"))[0]["count"] == 6
