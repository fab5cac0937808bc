"""What `make dist` packs, installed and run outside the checkout."""

import json
import os
import re
import signal
import site
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """The programs of a fresh environment that has the wheel, and can see gensim, spaCy and pytest."""
    folder = tmp_path_factory.mktemp("environment")
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    (wheel,) = ROOT.glob("target/dist/*-abi3-*.whl")
    subprocess.run([folder / "bin/pip", "install", "--quiet", "--no-index", wheel], check=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "tools.pth").write_text("\n".join(site.getsitepackages()))
    return folder / "bin"


@pytest.mark.parametrize("example", EXAMPLES, ids=["highlighting", "word2vec", "spacy"])
def test_an_example_prints_what_the_docs_say(run, installed, example):
    printed = subprocess.check_output([installed / "python", "-c", example], text=True)
    assert printed.splitlines() == re.findall(r"^# (.*)", example, re.MULTILINE)


def test_the_package(run, installed):
    Path("test_package.py").write_text(Path(__file__).with_name("package.py").read_text())
    subprocess.run([installed / "python", "-m", "pytest", "-q", "test_package.py"], check=True)
    subprocess.run([installed / "python", "-m", "mypy.stubtest", "phrasewise._native"], check=True)


def test_the_wheels_command_works_fails_and_stops(run, installed):
    command = installed / "phrasewise"
    assert subprocess.check_output([command, "segment"], input="Of course.", text=True) == "Of_course .\n"
    assert subprocess.run([command, "segment", "missing.txt"]).returncode == 1
    with subprocess.Popen([command, "segment"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as waiting:
        waiting.stdin.write(b"Of course.\n\n")
        waiting.stdin.flush()
        waiting.stdout.readline()
        waiting.send_signal(signal.SIGINT)
        assert waiting.wait() == -signal.SIGINT


def test_the_archive_needs_only_the_systems_libraries(run):
    (archive,) = ROOT.glob("target/dist/*.tar.gz")
    with tarfile.open(archive) as packed:
        packed.extractall(filter="data")
    (folder,) = Path().glob("phrasewise-*")
    assert all(name in (folder / "CREDITS.md").read_text() for name in ("Wiktionary", "- axum v"))
    assert (folder / "LICENSE").exists() and "keyness" in (folder / "completions/_phrasewise").read_text()
    Path("corpus.txt").write_text("Of course. " * 9)
    program, bare = folder / "phrasewise", {"HOME": os.getcwd()}
    subprocess.run([program, "train", "corpus.txt", "--language", "en"], env=bare, check=True)
    models = subprocess.check_output([program, "models", "list", "--format", "json"], env=bare)
    assert json.loads(models)[0]["words"] == 18
    if sys.platform == "linux":
        libraries = re.findall(r"(\S+)\.so\S* => (\S+)", subprocess.check_output(["ldd", program], text=True))
        assert libraries and all(path.startswith(("/lib", "/usr/lib")) for _, path in libraries)
        assert {name for name, _ in libraries} <= {
            "libc",
            "libm",
            "libgcc_s",
            "libstdc++",
            "libdl",
            "libpthread",
        }
