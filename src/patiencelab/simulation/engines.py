"""Choose the compiled player for a game, and play any stretch of a run with it."""

from functools import lru_cache

import numpy as np

from patiencelab.games.rules import Clock, Game
from patiencelab.simulation import players
from patiencelab.simulation.generator import key_for
from patiencelab.simulation.layouts import Board, Piles, board_of, piles_of
from patiencelab.simulation.ledger import Ledger, new_ledger
from patiencelab.simulation.shuffles import KINDS, PERFECT, Shuffle


@lru_cache(maxsize=4)
def _layout(game: Game) -> Board | Piles:
    return piles_of(game) if isinstance(game, Clock) else board_of(game)


def play(game: Game, shuffle: Shuffle, seed: int, start: int, stop: int, keep: bool) -> Ledger:
    layout, key, size = _layout(game), key_for(seed), game.deck.size
    ledger = new_ledger(start, stop, cards=size, keep=keep)
    how = (KINDS.index(shuffle.kind), shuffle.passes)
    if isinstance(layout, Piles):
        players.run_clock(layout, key, ledger, *how, np.empty((3, 2 * size), np.uint32))
    elif shuffle == PERFECT:
        called = layout.cards[layout.cards < len(layout.sizes)]
        players.run_placed(layout, key, ledger, called, np.arange(size, dtype=np.uint32))
    else:
        players.run_counting(layout, key, ledger, *how, np.empty((3, size), np.uint32))
    return ledger
