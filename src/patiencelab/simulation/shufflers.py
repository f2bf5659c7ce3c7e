"""Compiled shuffles of one deck. Each changes ``cards`` in place and returns the next state."""

from numpy import uint64

from patiencelab.simulation.compiling import compiled
from patiencelab.simulation.generator import State, below, next_word
from patiencelab.simulation.layouts import Indices
from patiencelab.simulation.shuffles import KINDS

RIFFLE, OVERHAND = KINDS.index("riffle"), KINDS.index("overhand")


@compiled
def copy(source: Indices, target: Indices) -> None:
    """Copy an array. A slice assignment would allocate, and takes seconds to compile."""
    for i in range(len(source)):
        target[i] = source[i]


@compiled
def fisher_yates(cards: Indices, count: int, state: State) -> State:
    """Make the first ``count`` cards a uniformly random draw, in order, from all of them."""
    for i in range(count):
        offset, state = below(state, len(cards) - i)
        j = uint64(i) + offset
        cards[i], cards[j] = cards[j], cards[i]
    return state


@compiled
def riffle(cards: Indices, spare: Indices, state: State) -> State:
    """Riffle once, after Gilbert, Shannon and Reeds.

    A fair coin for each place says which hand drops a card there. The deck is cut so that each
    hand holds as many cards as it must drop, which makes the cut binomial.
    """
    size = len(cards)
    cut, ahead = uint64(0), state
    for start in range(0, size, 64):
        coins, ahead = next_word(ahead)
        for bit in range(min(64, size - start)):
            cut += (coins >> uint64(bit)) & uint64(1)
    copy(cards, spare)
    left, right = uint64(0), cut
    for start in range(0, size, 64):
        coins, state = next_word(state)
        for place in range(start, min(start + 64, size)):
            heads = coins & uint64(1)
            coins >>= uint64(1)
            cards[uint64(place)] = spare[right + heads * (left - right)]
            left += heads
            right += uint64(1) - heads
    return state


@compiled
def overhand(cards: Indices, spare: Indices, state: State) -> State:
    """Shuffle overhand once: slide packets off the top, each landing on the one before.

    The deck parts between any two cards with chance 1/8, independently.
    """
    size = len(cards)
    copy(cards, spare)
    bits, first = uint64(0), 0
    for last in range(size):
        if last % 16 == 0:
            bits, state = next_word(state)
        if bits & uint64(7) == 0 or last == size - 1:
            for i in range(first, last + 1):
                cards[uint64(size - 1 - last + i - first)] = spare[uint64(i)]
            first = last + 1
        bits >>= uint64(4)
    return state


@compiled
def shuffle_deck(cards: Indices, spare: Indices, kind: int, passes: int, state: State) -> State:
    """Shuffle in the way that ``shuffles.KINDS[kind]`` names."""
    for _ in range(passes):
        if kind == RIFFLE:
            state = riffle(cards, spare, state)
        elif kind == OVERHAND:
            state = overhand(cards, spare, state)
        else:
            state = fisher_yates(cards, len(cards) - 1, state)
    return state
