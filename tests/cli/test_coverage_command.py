import csv

import pytest


def test_both_ends_of_the_range_are_included(cli):
    found = cli(
        "coverage", "--game", "mod3", "--games", "362:363", "--method", "wald", "--json"
    ).json
    assert found["games"] == [362, 363]
    assert found["methods"]["wald"]["coverage"] == pytest.approx([0.945283305, 0.79326111])
    assert found["methods"]["wald"]["last_poor"] == 363
    assert found["files"] == []


def test_the_printed_summary(cli):
    text = cli("coverage", "--game", "mod3", "--games", "1:600", "--errors", "--across").text
    assert "Wald falls from 0.945 to 0.793 between 362 and 363 games." in text
    assert "Avoid Wald" in text
    assert "613 (np >= 5)" in text
    assert "wilson 0.950 0.838" in text


def test_peeking_is_set_against_anytime(cli):
    arguments = "--p 1/13 --games 30:1000 --method wilson --stopping --json"
    missed = cli("coverage", *arguments.split()).json["stopping"]["ever_missed"]
    assert missed["wilson"] == pytest.approx(0.373, abs=5e-4)
    assert missed["anytime"] < 0.05


def test_a_width_that_would_take_too_long_is_left_out(cli):
    found = cli("coverage", "--p", "0.5", "--games", "1e12", "--method", "blaker", "--json").json
    assert found["methods"]["blaker"]["coverage"] == pytest.approx([0.95], abs=1e-5)
    assert found["methods"]["blaker"]["width"] is None


def test_the_csv_holds_what_the_json_does(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "=a.py").write_text("def f(wins, games, level):\n    return 0, 0.5")
    arguments = "--p 0.1 --games 5:9:2 --method wald --method =a.py:f --errors --out out --json"
    found = cli("coverage", *arguments.split()).json
    assert [name.rpartition("/")[2] for name in found["files"]] == [
        "coverage.html",
        "coverage.csv",
        "coverage-errors.csv",
    ]
    rows = list(csv.DictReader((tmp_path / "out/coverage.csv").read_text().splitlines()))
    assert [row["method"] for row in rows] == ["wald"] * 3 + ["'=a.py:f"] * 3
    for key in ("coverage", "too_low", "too_high", "width"):
        assert [float(row[key]) for row in rows[:3]] == found["methods"]["wald"][key]


@pytest.mark.parametrize(
    "arguments",
    [
        "--games 12 --across --method wald --side lower",
        "--p 0 --games 5 --method wald --errors --stopping",
        "--p 1e-400 --games 1:20 --method wilson --errors --level 0.99999999999",
    ],
)
def test_pages_at_the_extremes(cli, tmp_path, arguments):
    assert cli("coverage", *arguments.split(), "--out", tmp_path).status == 0
    article = (tmp_path / "coverage.html").read_text().partition("</main>")[0]
    assert "<figure" in article
    assert "undefined" not in article
    assert "e-30" not in article


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--games 1:5", "Give the chance"),
        ("--p 0.1 --games 5:1", "backwards"),
        ("--p 1.5 --games 5", "from 0 to 1"),
        ("--p 0.1 --games 1:1e12", "at most 1,000,000 sizes"),
        ("--p 0.1 --games 1:1e6 --stopping", "at most 100,000"),
        ("--p 0.1 --games 1:1e6 --across", "at most 100,000"),
        ("--p 0.1 --games 5 --poor 93", "Did you mean 0.93"),
    ],
)
def test_bad_input(cli, arguments, message):
    done = cli("coverage", *arguments.split())
    assert done.status == 2
    assert message in done.err


def test_a_folder_that_cannot_be_written(cli, tmp_path):
    (tmp_path / "file").touch()
    done = cli("coverage", "--p", "0.1", "--games", "5", "--out", tmp_path / "file")
    assert done.status == 2
    assert "is a file" in done.err
