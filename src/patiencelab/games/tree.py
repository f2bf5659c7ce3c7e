"""Clock's tree test: the bottom cards alone decide the game."""

from collections.abc import Sequence


def arrows(piles: Sequence[Sequence[int]]) -> tuple[int, ...]:
    """Point each pile but the centre, which is the last, to the rank of its bottom card."""
    return tuple(pile[0] for pile in piles[:-1])


def cycles(targets: Sequence[int]) -> tuple[tuple[int, ...], ...]:
    """Find the cycles among the arrows. With none they form a tree, and the deal is won.

    >>> cycles([1, 0, 2, 4])
    ((0, 1), (2,))
    """
    seen = {len(targets)}
    found = []
    for start in range(len(targets)):
        path = []
        pile = start
        while pile not in seen:
            seen.add(pile)
            path.append(pile)
            pile = targets[pile]
        if pile in path:
            found.append(tuple(path[path.index(pile) :]))
    return tuple(found)
