from contextlib import suppress
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from patiencelab.core.errors import InputError
from patiencelab.core.parsing import parse_count, parse_level, parse_probability, parse_tally


@pytest.mark.parametrize("typed", ["1000000", "1e6", "1_000_000", " 1E+6 ", 1e6, np.int32(10**6)])
def test_spellings_of_a_count(typed):
    assert parse_count(typed, "games") == 10**6


@pytest.mark.parametrize(
    "typed", ["2.5", "-1", "1,000", "1.000", "", "nan", "inf", "1e9999", "4/2", "100%", True, None]
)
def test_what_is_no_count(typed):
    with pytest.raises(InputError, match="games"):
        parse_count(typed, "games")


@pytest.mark.parametrize("typed", ["0.0082", "41/5000", "0.82%", "8.2e-3", ".82 %"])
def test_spellings_of_a_probability(typed):
    assert parse_probability(typed) == Fraction(82, 10000)


def test_errors_offer_the_remedy():
    with pytest.raises(InputError, match=r"Did you mean 0\.95"):
        parse_level("95")
    with pytest.raises(InputError, match="wins first"):
        parse_tally(5, 3)
    with pytest.raises(InputError, match="rounds to 1"):
        parse_level("0." + "9" * 30)


@given(st.text("0123456789.eE+-_/% ,", max_size=12) | st.text() | st.floats() | st.integers())
def test_anything_gives_a_value_in_range_or_an_input_error(typed):
    with suppress(InputError):
        assert 0 <= parse_probability(typed) <= 1
    with suppress(InputError):
        assert parse_count(typed, "n") == float(typed)
