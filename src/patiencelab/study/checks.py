"""Checks, and the false-alarm rate that the statistical ones share."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Check:
    """Something that should hold, before it is judged.

    A statistical check has a ``p_value``. A threshold check, such as sampler health, has ``holds``.
    A check with neither could not run, and its ``detail`` says why.
    """

    name: str
    detail: str
    p_value: float | None = None
    holds: bool | None = None
    is_claim: bool = False


@dataclass(frozen=True)
class Verdict:
    """A judged check. ``passed`` is None if it did not run; it fails at or below ``threshold``."""

    name: str
    passed: bool | None
    status: Literal["passed", "failed", "not rejected", "rejected", "not run"]
    detail: str
    p_value: float | None
    threshold: float | None


def judge(checks: Iterable[Check], false_alarm_rate: float) -> tuple[Verdict, ...]:
    """Split the rate equally among the statistical checks, which is valid however they depend."""
    checks = list(checks)
    share = false_alarm_rate / max(sum(check.p_value is not None for check in checks), 1)
    return tuple(_verdict(check, share) for check in checks)


def none_failed(verdicts: Iterable[Verdict]) -> bool:
    """Tell whether every check that ran passed."""
    return all(verdict.passed is not False for verdict in verdicts)


def _verdict(check: Check, share: float) -> Verdict:
    threshold = None if check.p_value is None else share
    # Written so that a p-value of NaN fails.
    passed = check.holds if check.p_value is None else bool(check.p_value > share)
    status: Literal["passed", "failed", "not rejected", "rejected", "not run"]
    if passed is None:
        status = "not run"
    elif check.is_claim:
        status = "not rejected" if passed else "rejected"
    else:
        status = "passed" if passed else "failed"
    return Verdict(check.name, passed, status, check.detail, check.p_value, threshold)
