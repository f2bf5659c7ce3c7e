"""What a release promises: its names, flags and JSON keys, and that saved files still open."""

import dataclasses
import inspect
import json
import shlex
import typing
from fractions import Fraction

import pytest
import typer.main
from pins import assert_pinned, key_paths

import patiencelab as lab
from patiencelab.cli.app import COMMANDS, build_app

FOR_DRAWING_ONLY = {"outcome", "layout", "unrounded"}


def attributes(kind):
    for result in typing.get_args(kind) or [kind]:
        if dataclasses.is_dataclass(result):
            for field in dataclasses.fields(result):
                if field.name not in FOR_DRAWING_ONLY and not field.name.startswith("_"):
                    yield field.name


def test_python_names():
    lines = []
    for name in lab.__all__:
        public = getattr(lab, name)
        assert public.__doc__
        lines.append(name)
        if inspect.isfunction(public):
            signature = inspect.signature(public)
            for place, given in enumerate(signature.parameters.values()):
                where = "keyword" if given.kind == given.KEYWORD_ONLY else place
                lines.append(f"{name}({where}: {given.replace(annotation=given.empty)})")
            lines += [f"{name}().{found}" for found in attributes(signature.return_annotation)]
    assert_pinned("python", lines)
    assert issubclass(lab.LimitError, lab.InputError)
    assert issubclass(lab.InputError, ValueError)


def test_the_manual_has_every_name(root):
    manual = (root / "docs/python.md").read_text()
    assert [name for name in lab.__all__ if f"`{name}" not in manual] == []


def test_flags():
    commands = typer.main.get_command(build_app()).commands
    flags = (f"{n} {flag}" for n, c in commands.items() for p in c.params for flag in p.opts)
    assert_pinned("flags", flags)


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_an_example_and_json(cli, command):
    text = cli(command, "--help").out
    assert f"  patiencelab {command}" in text.partition("Example")[2]
    assert "--json" in text


QUICK = [
    "exact mod3 --law hits",
    "play mod3 --seed 1",
    "play clock --seed 1",
    "limit mod3",
    "simulate clock --games 10 --seed 1",
    "estimate 9 1000 --game mod3 --method wilson --until-wins",
    "coverage --p 0.1 --games 5:20 --method wald --across --errors --stopping",
    "plan --game clock --see-win 0.9",
    "classroom {root}/data/sheets/tally.csv --game clock --summary",
    "worksheets --copies 1",
]
SLOW = [
    "report {root}/data/formats/study.toml",
    "simulate mod3 --games 1000 --seed 1 --importance",
    "fit 8 100 --game clock --against 0.1 --predict 9 --seed 1",
    "calibrate --replicates 20 --seed 1",
    "classroom {root}/data/sheets/simulated-class.csv --game clock --seed 1",
    "lesson",
]


@pytest.mark.parametrize("lines", [QUICK, pytest.param(SLOW, marks=pytest.mark.slow)], ids=len)
def test_json_keys(cli, root, tmp_path, monkeypatch, lines):
    monkeypatch.chdir(tmp_path)
    found = set()
    for line in lines:
        arguments = [word.format(root=root) for word in shlex.split(line)]
        found |= set(key_paths(cli(*arguments, "--json").json, f"{arguments[0]} "))
    assert_pinned("json" if lines is QUICK else "json-slow", found)


def test_the_sample_game_file(root):
    game = lab.game(root / "data/formats/game.toml")
    # The first card is no ace, and the second is one: 5/7 of 2/6.
    assert lab.win_probability(game) == Fraction(5, 21)


def test_the_sample_study_still_gives_the_sample_results(root, tmp_path):
    done = lab.report(root / "data/formats/study.toml", out=tmp_path)
    kept, made = (
        json.loads(p.read_text()) for p in (root / "data/formats/results.json", done.files[1])
    )
    assert set(key_paths(kept, "")) <= set(key_paths(made, ""))
    for old, new in zip(kept["answers"], made["answers"], strict=True):
        assert [old[key] for key in ("game", "seed", "wins")] == [
            new[key] for key in ("game", "seed", "wins")
        ]


def test_the_sample_draws_open_in_arviz(root):
    from patiencelab.bayesian.stack import az, quietly

    with quietly():
        draws = az.from_netcdf(root / "data/formats/draws.nc")["posterior"].load()
    assert draws.attrs["format"] == 1
    assert float(draws["p"].mean()) == pytest.approx(
        8.5 / 101, abs=0.006
    )  # 4 errors of its 400 effective draws
