import pytest

from patiencelab.core.errors import InputError
from patiencelab.core.user_code import load_function


@pytest.mark.parametrize(
    ("source", "name", "message"),
    [
        ("def interval(): ...", "intervl", "Did you mean 'interval'"),
        ("x = 1", "x", "defines no function"),
        ("def f(:", "f", "SyntaxError"),
        ("raise SystemExit(3)", "f", "SystemExit"),
        ("def f(): ...", "", "FILE.py:NAME"),
    ],
)
def test_faults_are_named(tmp_path, source, name, message):
    (tmp_path / "mine.py").write_text(source)
    with pytest.raises(InputError, match=message):
        load_function(f"{tmp_path / 'mine.py'}:{name}")


def test_a_file_may_have_the_name_of_a_real_module(tmp_path):
    (tmp_path / "json.py").write_text("import json\ndef f(): return json.dumps(1)")
    assert load_function(f"{tmp_path / 'json.py'}:f")() == "1"
