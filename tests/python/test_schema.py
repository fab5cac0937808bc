"""Schemathesis against the OpenAPI file."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_schemathesis_finds_nothing(run):
    command = [os.environ["PHRASEWISE"], "serve", "--listen", "127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = next(entry["url"] for entry in map(json.loads, server.stderr) if "url" in entry)
            settings = ["--config-file", Path(__file__).with_name("schemathesis.toml")]
            options = ["--url", url, "--seed", "1", "--max-examples", os.environ.get("EXAMPLES", "25")]
            checker = ["schemathesis", *settings, "run", ROOT / "openapi/openapi.json", *options]
            subprocess.run(checker, check=True, env=os.environ | {"no_proxy": "*"})
        finally:
            server.kill()
