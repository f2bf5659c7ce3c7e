from collections import Counter

import pytest
from scipy import stats

import patiencelab as lab
from patiencelab.frequentist.law_test import law_p_value
from patiencelab.study.worksheets import MAX_COPIES, prepare_worksheets


@pytest.fixture(scope="module")
def most():
    return prepare_worksheets(MAX_COPIES, seed=1)


def test_a_sheet_depends_on_the_seed_and_its_number_alone(most):
    assert prepare_worksheets(3, seed=1).sheets == most.sheets[:3]
    assert prepare_worksheets(1, seed=2).sheets[0].records != most.sheets[0].records


def test_no_two_sheets_share_their_data(most):
    for name in most.totals:
        assert len({sheet.records[name].tallies for sheet in most.sheets}) == MAX_COPIES
    assert len({sheet.puzzle.piles for sheet in most.sheets}) == MAX_COPIES


@pytest.mark.parametrize(("name", "law"), [("clock", "cheats"), ("mod3", "hits")])
def test_the_games_follow_the_exact_law(most, name, law):
    seen = Counter(tally for sheet in most.sheets for tally in sheet.records[name].tallies)
    assert law_p_value(seen, lab.law(lab.game(name), law)) > 1e-4
    assert (most.totals[name].wins, most.totals[name].games) == (seen[0], seen.total())


def test_the_misses_are_as_many_as_the_key_expects(most):
    for total in most.totals.values():
        for misses in total.misses.values():
            assert stats.binomtest(misses.sheets, MAX_COPIES, misses.chance).pvalue > 1e-4
            assert misses.expected == pytest.approx(MAX_COPIES * misses.chance)
