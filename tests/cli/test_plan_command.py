import pytest


def test_each_goal(cli):
    seen = cli("plan", "--game", "mod3", "--see-win", "95%", "--json").json
    assert (seen["games"], seen["games_stable"], seen["textbook"]) == (366, 366, 367)
    relative = cli("plan", "--p", "0.2", "--margin", "10%", "--relative", "--json").json
    assert relative == cli("plan", "--p", "0.2", "--margin", "0.02", "--json").json
    assert relative["games"] == pytest.approx(1537, abs=5)
    told = cli(
        "plan", "--game", "clock", "--against", "0.1", "--power", "0.9", "--level", "99%"
    ).text
    assert "exact test at 1% to reject p with probability 90%" in told
    assert "Textbook (normal approximation)" in told
    assert "To be safe" in told


def test_a_margin_by_a_users_method(cli, root):
    spec = f"{root}/models/my_interval.py:interval"
    own = cli("plan", "--p", "0.3", "--margin", "0.1", "--method", spec, "--json").json
    assert own["games"] > cli("plan", "--p", "0.3", "--margin", "0.1", "--json").json["games"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--see-win 0.9", "Give the chance"),
        ("--p 0.1", "exactly one goal"),
        ("--game mod1 --see-win 0.9", "never a win"),
        ("--p 0.1 --see-win 95", "Did you mean 0.95"),
        ("--p 0.1 --margin 0", "above 0"),
        ("--p 0.1 --against 10%", "two different"),
    ],
)
def test_bad_input(cli, arguments, message):
    done = cli("plan", *arguments.split())
    assert done.status == 2
    assert message in done.err
