import pytest


def test_it_writes_one_small_page_that_its_seed_makes_again(cli, tmp_path):
    first = cli("lesson", "--out", tmp_path / "a", "--json").json
    page = tmp_path / "a" / "lesson.html"
    assert first["files"] == [str(page)]
    assert page.stat().st_size < 8_000_000

    again = cli("lesson", "--out", tmp_path / "b", "--seed", first["seed"])
    assert f"seed {first['seed']}" in again.text
    assert (tmp_path / "b" / "lesson.html").read_bytes() == page.read_bytes()


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [("--seed", "-1", "seed must be at least 0"), ("--out", "taken", "taken is a file")],
)
def test_bad_input(cli, tmp_path, monkeypatch, option, value, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").touch()
    done = cli("lesson", option, value)
    assert (done.status, done.out) == (2, "")
    assert message in done.err
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]
