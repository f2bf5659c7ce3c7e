"""Seeds: check the user's, draw one if there is none, and derive independent ones from it."""

import hashlib
import secrets

from patiencelab.core.parsing import parse_count

MAX_SEED = 2**63 - 1


def resolve_seed(seed: object) -> int:
    """Return the seed that was given, or a fresh one short enough to retype if it is None."""
    if seed is None:
        return secrets.randbelow(10**9)
    return parse_count(seed, "seed", maximum=MAX_SEED)


def derive_seed(seed: int, *purpose: object) -> int:
    """Return an unrelated seed for each purpose. It has 48 bits, so JSON readers keep it whole."""
    text = "/".join(str(part) for part in (seed, *purpose))
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6], "big")
