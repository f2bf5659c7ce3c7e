import json
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patiencelab.core.formatting import limits, log10, percent, significant
from patiencelab.core.serialising import json_text

chances = st.floats(1e-300, 1)


@given(chances, chances)
def test_different_limits_never_print_alike(a, b):
    low, high = limits(min(a, b), max(a, b))
    assert (low == high) == (a == b)


@given(chances, st.integers(2, 12))
def test_rounding_keeps_the_digits_asked_for(value, digits):
    printed = float(significant(value, digits))
    assert printed == pytest.approx(value, rel=10.0 ** (1 - digits), abs=0)
    assert (printed == 1) == (value == 1) == (percent(value) == "100%")


def test_numbers_that_floats_and_str_cannot_hold():
    tiny = Fraction(3, 10**5000)
    assert significant(tiny) == "3.00e-5000"
    assert log10(tiny) == pytest.approx(-4999.522878745281)
    described = json.loads(json_text(tiny))
    assert (described["fraction"], described["float"]) == ("3/1" + "0" * 5000, 0)


def test_json_has_no_logarithm_of_zero_and_no_infinity():
    assert json.loads(json_text([Fraction(0), float("inf")])) == [
        {"fraction": "0", "float": 0, "log10": None},
        None,
    ]


@pytest.mark.parametrize(
    ("value", "text"),
    [(1e-15, "1e-13%"), (1.5e-15, "1.5e-13%"), (1e18, "1e20%"), (1, "100%"), (0.105, "10.5%")],
)
def test_a_percentage_has_no_trailing_zeros(value, text):
    assert percent(value, 6) == text


def test_nearly_all_is_not_all_on_either_side():
    assert [percent(value) for value in (0.9996, -0.9996, -1)] == ["99.96%", "-99.96%", "-100%"]
