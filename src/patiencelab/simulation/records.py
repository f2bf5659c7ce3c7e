"""The games of a run, one by one."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from patiencelab.core.parsing import parse_count
from patiencelab.core.seeds import resolve_seed
from patiencelab.games.rules import Game, require_game
from patiencelab.simulation.engines import play
from patiencelab.simulation.shuffles import parse_shuffle


@dataclass(frozen=True)
class Outcomes:
    """An entry for each game: whether it was won, the cards turned, and its hits or cheats."""

    won: NDArray[np.bool_]
    turned: NDArray[np.int64]
    tally: NDArray[np.int64]


def outcomes(game: Game, *, games: int | str, seed: int, shuffle: str = "perfect") -> Outcomes:
    """Return the games that ``simulate`` counts. A shorter run is the start of a longer one."""
    games = parse_count(games, "games", minimum=1, maximum=10**8)
    how = parse_shuffle(shuffle)
    turned, tally = play(require_game(game), how, resolve_seed(seed), 0, games, True).records
    return Outcomes(tally == 0, turned, tally)
