"""The two kinds of game: counting games and clock."""

import re
from dataclasses import dataclass, field
from typing import ClassVar

from patiencelab.core.display import Displayed
from patiencelab.core.errors import InputError, quoted
from patiencelab.core.parsing import parse_count
from patiencelab.games.deck import MAX_RANKS, Deck, rank_name

BUILT_IN = ("clock", "mod3", "frustration")


@dataclass(frozen=True)
class CountingGame(Displayed):
    """Turn the cards while calling ranks; the game is won if no card has a rank called for it.

    ``calls`` holds the ranks that each place forbids. With ``repeat`` the calls cycle to the end
    of the deck; without, the places after them forbid nothing.
    """

    name: str = field(compare=False)
    deck: Deck
    calls: tuple[frozenset[int], ...]
    repeat: bool = True

    tallies: ClassVar[str] = "hits"
    """What the game counts besides the cards turned. It is 0 exactly when the game is won."""

    def called(self, place: int) -> frozenset[int]:
        """Return the ranks called at a place, counted from 0. Some may not be in the deck."""
        if self.repeat or place < len(self.calls):
            return self.calls[place % len(self.calls)]
        return frozenset()

    def to_json(self) -> dict[str, object]:
        """Describe the game in the words of a game file."""
        return {
            "name": self.name,
            "kind": "counting",
            "deck": list(self.deck.counts),
            "calls": [[rank_name(rank) for rank in sorted(call)] for call in self.calls],
            "repeat": self.repeat,
        }

    def __str__(self) -> str:
        return f"{self.name} on {self.deck}"


@dataclass(frozen=True)
class Clock(Displayed):
    """Clock patience: one pile per rank, with the last rank in the centre."""

    name: str = field(compare=False)
    deck: Deck

    tallies: ClassVar[str] = "cheats"

    @property
    def centre(self) -> int:
        """The rank of the centre pile."""
        return self.deck.ranks - 1

    def dealing_order(self) -> list[int]:
        """List the pile that each card goes to: round the piles, passing over full ones."""
        order: list[int] = []
        piles = list(range(self.deck.ranks))
        for height in range(max(self.deck.counts)):
            piles = [pile for pile in piles if self.deck.counts[pile] > height]
            order += piles
        return order

    def to_json(self) -> dict[str, object]:
        """Describe the game in the words of a game file."""
        return {"name": self.name, "kind": "clock", "deck": list(self.deck.counts)}

    def __str__(self) -> str:
        return f"{self.name} on {self.deck}"


Game = CountingGame | Clock


def count_to(n: int) -> tuple[frozenset[int], ...]:
    """Return the calls of solitaire modulo ``n``: ace, two, ..., n."""
    return tuple(frozenset({rank}) for rank in range(n))


def built_in(name: str, deck: Deck) -> Game | None:
    """Return ``clock``, ``frustration`` or ``modN`` on a deck; None for any other name."""
    name = name.strip().lower()
    if name == "clock":
        return Clock(name, deck)
    if name == "frustration":
        return CountingGame(name, deck, count_to(deck.ranks))
    if match := re.fullmatch(r"mod([0-9]+)", name):
        n = parse_count(match[1], "The N of modN", minimum=1, maximum=MAX_RANKS)
        return CountingGame(f"mod{n}", deck, count_to(n))
    return None


def require_game(game: object) -> Game:
    """Refuse anything that is not a game, such as a game's name."""
    if not isinstance(game, CountingGame | Clock):
        raise InputError(
            f"Expected a game, not {quoted(game)}. Make one with patiencelab.game('mod3'), say."
        )
    return game
