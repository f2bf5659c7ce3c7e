"""Study files."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Annotated

from pydantic import Field, StrictStr

from patiencelab.core.errors import InputError, unknown
from patiencelab.core.seeds import MAX_SEED
from patiencelab.files.game_file import DeckKeys
from patiencelab.files.lookup import game, names_file
from patiencelab.files.tables import Level, Probability, Table, read_toml, validated, whole
from patiencelab.games.rules import Game

MAX_GAMES_IN_STUDY = 12


class _GameTable(DeckKeys):
    name: StrictStr
    games: Annotated[int, whole(1)] | None = None
    claim: Probability | None = None
    shuffle: StrictStr | None = None
    run: StrictStr | None = None


class _StudyFile(Table):
    title: StrictStr | None = None
    seed: Annotated[int, whole(0, MAX_SEED)] | None = None
    level: Level = 0.95
    false_alarm_rate: Level = 0.001
    chapters: Annotated[tuple[StrictStr, ...], Field(min_length=1)] | None = None
    game: tuple[_GameTable, ...]


@dataclass(frozen=True)
class Entry:
    """One ``[[game]]`` of a study. ``file`` is its game file, and ``run`` its saved run."""

    game: Game
    games: int | None
    claim: Fraction | None
    shuffle: str | None
    file: Path | None
    run: Path | None


@dataclass(frozen=True)
class Study:
    """A study file as read. ``options`` holds each chapter's own table, not yet validated."""

    path: Path
    text: str
    title: str
    seed: int | None
    level: float
    false_alarm_rate: float
    chapters: tuple[str, ...] | None
    entries: tuple[Entry, ...]
    options: Mapping[str, object]

    @property
    def inputs(self) -> list[Path]:
        """Every file that the study reads."""
        return [self.path, *(f for entry in self.entries for f in (entry.file, entry.run) if f)]


def read_study(path: Path, chapters: tuple[str, ...]) -> Study:
    """Read a study file, given the names of the chapters that exist."""
    text, data = read_toml(path, "study file")
    options = {name: data.pop(name) for name in chapters if name in data}
    for key in data:
        if key not in _StudyFile.model_fields:
            raise InputError(
                f"{path}: {unknown('key', key, [*_StudyFile.model_fields, *chapters])}"
            )
    if not isinstance(data.get("game"), list) or not 1 <= len(data["game"]) <= MAX_GAMES_IN_STUDY:
        raise InputError(
            f"{path}: a study needs from 1 to {MAX_GAMES_IN_STUDY} games, each under a line "
            '[[game]] in double brackets, with a name such as name = "mod3".'
        )
    keys = validated(_StudyFile, data, str(path))
    for name in keys.chapters or ():
        if name not in chapters:
            raise InputError(f"{path}: {unknown('chapter', name, chapters)}")
    return Study(
        path=path,
        text=text,
        title=(keys.title or "").strip() or path.stem,
        seed=keys.seed,
        level=keys.level,
        false_alarm_rate=keys.false_alarm_rate,
        chapters=keys.chapters and tuple(dict.fromkeys(keys.chapters)),
        entries=tuple(_entry(path, n, table) for n, table in enumerate(keys.game, start=1)),
        options=options,
    )


def _entry(path: Path, number: int, table: _GameTable) -> Entry:
    try:
        beside = path.parent / table.name
        file = beside if names_file(table.name) else None
        found = game(file or table.name, ranks=table.ranks, suits=table.suits, deck=table.deck)
    except InputError as error:
        raise type(error)(f"{path}: in game {number}: {error}") from error
    run = None if table.run is None else path.parent / table.run
    return Entry(found, table.games, table.claim, table.shuffle, file, run)
