"""A plain player for one deal. It is slow and readable; the compiled players must agree with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from patiencelab.games.rules import Clock, CountingGame, Game


@dataclass(frozen=True)
class Move:
    """One card turned: its ``source`` is a place in a counting game, and a pile in clock.

    A ``setback`` is a hit, or a card that only a cheat let the player turn.
    """

    source: int
    card: int
    setback: bool


@dataclass(frozen=True)
class Outcome:
    """A game played to the last card. ``tally`` counts its hits or its cheats."""

    moves: tuple[Move, ...]
    turned: int

    @property
    def tally(self) -> int:
        """The number of hits or cheats."""
        return sum(move.setback for move in self.moves)

    @property
    def won(self) -> bool:
        """Whether the game needed no cheat, or had no hit."""
        return self.tally == 0


def play_deal(game: Game, deal: Sequence[int]) -> Outcome:
    """Play the deck that ``deal`` lists from the top, as rank indices."""
    return _play_clock(game, deal) if isinstance(game, Clock) else _play_counting(game, deal)


def lay_out(game: Clock, deal: Sequence[int]) -> list[list[int]]:
    """Deal the clock's piles. Each is listed from its bottom card up."""
    piles: list[list[int]] = [[] for _ in range(game.deck.ranks)]
    for pile, card in zip(game.dealing_order(), deal, strict=True):
        piles[pile].append(card)
    return piles


def _play_counting(game: CountingGame, deal: Sequence[int]) -> Outcome:
    moves = tuple(Move(place, card, card in game.called(place)) for place, card in enumerate(deal))
    return Outcome(moves, next((move.source + 1 for move in moves if move.setback), len(deal)))


def _play_clock(game: Clock, deal: Sequence[int]) -> Outcome:
    piles = lay_out(game, deal)
    moves: list[Move] = []

    def play_round(pile: int, *, cheat: bool) -> None:
        while piles[pile]:
            card = piles[pile].pop()
            moves.append(Move(pile, card, cheat))
            pile, cheat = card, False

    play_round(game.centre, cheat=False)
    turned = len(moves)
    # A round ends where it began, with that pile empty, so one pass finds every cheat.
    for pile in range(game.deck.ranks):
        play_round(pile, cheat=True)
    return Outcome(tuple(moves), turned)
