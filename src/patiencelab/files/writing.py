"""Write files whole or not at all, and never over an input."""

import os
import secrets
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from patiencelab.core.errors import InputError


def prepare_output(path: Path, *, inputs: Iterable[Path] = ()) -> None:
    """Make the folder of ``path`` and refuse now, before any long work, if it cannot be written."""
    with _explained(path):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder. Name a file instead.")
        if path.exists() and not path.is_file():
            raise InputError(f"Cannot write {path}: it is no ordinary file. Name another.")
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"Writing {path} would overwrite an input. Choose another output.")
        if blocker := next((folder for folder in path.parents if folder.is_file()), None):
            raise InputError(f"Cannot write {path}: {blocker} is a file. Choose another folder.")
        path.parent.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path.parent).close()


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path to write, which takes the place of ``path`` only on success."""
    prepare_output(path)
    target = path.resolve()
    draft = target.with_name(f".{target.stem[:40]}.{secrets.token_hex(4)}.part{target.suffix}")
    try:
        with _explained(path):
            yield draft
            with draft.open("r+b") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    finally:
        with suppress(OSError):
            draft.unlink()


def write_whole(path: Path, content: str | bytes) -> None:
    """Write bytes, or text as UTF-8, replacing ``path`` in one step."""
    with replacing(path) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Put that right, or write elsewhere."
        ) from error
