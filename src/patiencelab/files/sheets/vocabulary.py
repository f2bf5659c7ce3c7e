"""The words that headings, results and totals rows are written in.

English first, then German, French, Spanish, Italian and Dutch. All are folded as by ``words``.
"""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Literal


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_WON = _set("w win wins won victory success gewonnen sieg gagne ganado ganada vinto vinta")
_LOST = _set(
    "l loss losses lost lose loose defeat fail failed failure verloren niederlage perdu perdido "
    "perdida perso persa"
)
_YES = _set("1 yes y true t wahr ja j vrai oui verdadero si vero waar ✓ ✔ ✅ ☑")
_NO = _set("0 no n false f falsch nein faux non falso onwaar nee ✗ ✘ ❌ ☐")

_WINS = _WON - {"w"} | _set(
    "victories successes siege gewinne gewonnene victoires gagnees gagnes victorias ganadas "
    "ganados vittorie vinte winst"
)
_LOSSES = _LOST - {"l"} | _set(
    "defeats fails failures niederlagen verluste verlorene defaites perdues perdus derrotas "
    "perdidas perdidos sconfitte perse verlies"
)
_GAMES = _set(
    "games played plays play rounds trials tries attempts deals hands spiele gespielt gespielte "
    "runden versuche partien parties jouees jeux partidas jugadas juegos partite giocate spellen "
    "gespeeld"
)
_GAME = _set(
    "game g round r trial try attempt deal hand spiel runde versuch partie partida partita spel"
)
_RESULT = _set("result results outcome ergebnis ausgang resultat resultado risultato esito uitslag")
_NAME = _set(
    "player players name names student students pupil pupils participant person who nickname "
    "surname firstname lastname forename playername spieler spielerin schuler schulerin schueler "
    "vorname nachname joueur eleve nom prenom jugador alumno nombre apellido giocatore studente "
    "nome cognome speler leerling naam"
)
_GROUP = _set(
    "group table team pair seat desk gruppe tisch groupe equipe grupo equipo mesa gruppo groep"
)
_IDENTIFIER = _set("id email mail username initials")
_NOT_A_NAME = _GROUP | _IDENTIFIER | _set("number no nr num")
_NAME_PARTS = _set(
    "first last given family surname firstname lastname forename vorname nachname prenom apellido "
    "cognome"
)
_ROLES = {
    "cheats": _set("cheats cheat cheated schummeln geschummelt"),
    "hits": _set("hits hit treffer"),
    "turned": _set("turned flipped revealed aufgedeckt aufgedeckte umgedreht umgedrehte"),
    "wins": _WINS,
    "losses": _LOSSES,
    "result": _RESULT,
    "games": _GAMES,
    "player": _NAME,
    "group": _GROUP,
    "identifier": _IDENTIFIER,
}
_WHOLE_HEADINGS = {
    "w": "wins",
    "k": "wins",
    "l": "losses",
    "n": "games",
    "gp": "games",
    "w l": "result",
    "game count": "games",
    "out of": "games",
    "count": "games",
    "frequency": "games",
    "anzahl": "games",
    "played by": "player",
    "cards played": "turned",
}
_FILLER = _set(
    "how many much did do you your the a is what was of number no nr num n total count times or "
    "first last full given family cards card over s e address anzahl der wie viele hast du dein "
    "karten in de di numero"
)
_DERIVED = _set(
    "% rate ratio percent percentage pct proportion share fraction chance probability odds per "
    "average avg mean expected predicted guess guessed streak running cumulative not until left "
    "fewest time timestamp date day minutes comment comments note notes remarks teacher "
    "quote anteil prozent datum zeit zeitstempel bemerkung taux"
)
_TOTAL = _set(
    "total totals sum subtotal overall altogether summe gesamt insgesamt gesamtsumme "
    "gesamtergebnis zwischensumme totaux somme suma totale totali somma totaal \u03c3 ∑"
)
_EVERYONE = _set("all everyone class whole pooled combined alle klasse")
_AVERAGE = _set("average avg mean median durchschnitt mittelwert moyenne promedio gemiddelde")


def words(text: str) -> list[str]:
    """Split text into words without case or accents.

    >>> words("GamesWon_2 (Élève)")
    ['games', 'won', '2', 'eleve']
    """
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text[:200])
    letters = unicodedata.normalize("NFKD", spaced.casefold())
    plain = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf"))
    return re.findall(r"\d+|[^\W\d_]+|[%∑]", plain)


@lru_cache(maxsize=4096)
def outcome(text: str) -> bool | None:
    """Tell whether a cell says that a game was won; None if it says neither."""
    word = re.sub(r"(?<=^[01])[.,]0+$", "", text.strip(" '!.\ufe0f"))
    word = " ".join(words(word)) if word.isalpha() else word
    return True if word in _WON or word in _YES else False if word in _LOST or word in _NO else None


def says_won_or_lost(text: str) -> bool:
    """Tell whether a cell can only be a game's result, unlike a yes or a 1."""
    return " ".join(words(text)) in _WON | _LOST


@lru_cache(maxsize=4096)
def heading_role(heading: str) -> tuple[str, bool] | None:
    """Return what a heading suggests, and whether it says nothing else.

    Besides the roles of columns it can suggest a ``group``, an ``identifier``, a ``total``, a
    ``numbered`` game, or ``other`` for what is known to be none of these.

    >>> heading_role("How many did you win?"), heading_role("Wins on Monday"), heading_role("Win %")
    (('wins', True), ('wins', False), ('other', True))
    """
    if not heading.isdecimal() and not re.search(r"[^\W\d]|%", heading):
        return None
    said = words(heading)
    if whole := _WHOLE_HEADINGS.get(" ".join(said)):
        return whole, True
    core = set(said) - _FILLER
    if core & _DERIVED or (core and core <= _GAME):
        return "other", True
    if said and set(said) <= _TOTAL:
        return "total", True
    numbers = [word for word in said if word.isdigit()]
    ordinals = {"st", "nd", "rd", "th", "play", *(("w", "l") if {"w", "l"} <= core else ())}
    if len(numbers) == 1 and core - {*numbers} <= _GAME | _RESULT | ordinals:
        return "numbered", True
    if core & _WINS and core & _LOSSES:
        return "result", core <= _WINS | _LOSSES | _RESULT | _GAME
    for role, known in _ROLES.items():
        if core & known:
            return role, core <= known | _GAMES | _GAME or (
                role == "player" and core <= _NAME | _GROUP
            )
    return None


def name_columns(headings: Mapping[int, str]) -> list[int]:
    """Choose among columns that could each name the player: the parts of a name, or else one."""
    said = {column: set(words(heading)) for column, heading in headings.items()}
    plain = [column for column in said if not said[column] & _NOT_A_NAME] or list(said)
    return plain if any(said[column] & _NAME_PARTS for column in plain) else plain[:1]


def summary_label(name: str) -> Literal["total", "perhaps", "average"] | None:
    """Tell whether a name labels a row that sums up other rows."""
    said = set(words(name))
    rest = said - _EVERYONE - _GAMES - {"grand", "of", "the", "players", "groups", "tables"}
    if said & _TOTAL:
        return "total" if rest <= _TOTAL else "perhaps"
    if rest and rest <= _AVERAGE:
        return "average"
    return "perhaps" if said & _EVERYONE else None
