"""The package works outside the checkout, installed from a wheel or from a git URL."""

import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow


def pip(*arguments):
    command = [sys.executable, "-m", "pip", *map(str, arguments), "--no-deps", "--quiet"]
    subprocess.run(command, check=True)


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_report_in_an_empty_folder(root, tmp_path, route):
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    if route == "wheel":
        pip("wheel", root, "--wheel-dir", tmp_path)
    source = next(tmp_path.glob("*.whl")) if route == "wheel" else f"git+{root.as_uri()}"
    pip("install", source, "--target", site)
    assert {path.name.partition("-")[0] for path in site.iterdir()} == {"bin", "patiencelab"}

    def run(*command):
        options = {"cwd": empty, "env": os.environ | {"PYTHONPATH": str(site)}, "text": True}
        done = subprocess.run([sys.executable, *command], capture_output=True, **options)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    assert run("-c", "import patiencelab; print(patiencelab.__file__)").startswith(str(site))
    assert json.loads(run(site / "bin/patiencelab", "report", "--json"))["passed"]
    assert sorted(path.name for path in empty.rglob("*")) == ["reports", "study.html", "study.json"]
    assert json.loads(run(site / "bin/patiencelab", "lesson", "--json"))["files"]
