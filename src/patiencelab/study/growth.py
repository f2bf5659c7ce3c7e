"""A case's run as it grows."""

from functools import lru_cache

from patiencelab.files.study_file import MAX_GAMES_IN_STUDY
from patiencelab.simulation.runs import Run, empty_run, extend
from patiencelab.study.context import Case


@lru_cache(maxsize=MAX_GAMES_IN_STUDY)
def stages(case: Case) -> tuple[Run, ...]:
    """Return the run after 10, 20, 50, 100, 200... games, and last of all the whole run."""
    run, runs = empty_run(case.game, seed=case.run.seed, shuffle=case.shuffle), []
    for size in (step * 10**power for power in range(1, 13) for step in (1, 2, 5)):
        if size < case.run.games:
            runs.append(run := extend(run, games=size))
    return (*runs, case.run)


def first_games(case: Case, games: int) -> Run:
    """Return the longest stage that has at most ``games`` games, which is 10 or more."""
    return [run for run in stages(case) if run.games <= games][-1]
