"""Runs of simulated games."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from patiencelab.core.display import Displayed
from patiencelab.core.parsing import parse_count
from patiencelab.core.seeds import resolve_seed
from patiencelab.games.rules import Game, require_game
from patiencelab.simulation.engines import play
from patiencelab.simulation.shuffles import parse_shuffle


@dataclass(frozen=True)
class Run(Displayed):
    """What happened in a run of games. ``counts[law][value]`` is 0 for a value never seen."""

    game: Game
    games: int
    wins: int
    seed: int
    shuffle: str
    counts: Mapping[str, Mapping[int, int]]


def simulate(
    game: Game,
    *,
    games: int | str,
    seed: int | str | None = None,
    workers: int | str | None = None,
    shuffle: str = "perfect",
) -> Run:
    """Shuffle and play a game many times."""
    game, how, seed = require_game(game), parse_shuffle(shuffle), resolve_seed(seed)
    games = parse_count(games, "games", minimum=1)
    counts = play(game, how, seed, 0, games, False).counts
    turned, tally = (Counter({v: n for v, n in enumerate(row) if n}) for row in counts.tolist())
    return Run(game, games, tally[0], seed, str(how), {game.tallies: tally, "turned": turned})
