"""Load a function that the user names as ``FILE.py:NAME``."""

import hashlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from patiencelab.core.errors import InputError, quoted, unknown


def names_code(spec: str) -> bool:
    """Tell whether ``spec`` points to a Python file rather than to something built in."""
    return spec.lower().endswith(".py") or ".py:" in spec.lower()


def load_function(spec: str) -> Callable[..., Any]:
    """Run the file in ``FILE.py:NAME`` and return its function NAME."""
    file, _, name = spec.rpartition(":")
    if not file.lower().endswith(".py") or not name:
        raise InputError(f"{quoted(spec)} names no function. Write it as FILE.py:NAME.")
    module = _run(Path(file))
    function = getattr(module, name, None)
    if not callable(function):
        own = [
            key
            for key, item in vars(module).items()
            if callable(item) and getattr(item, "__module__", None) == module.__name__
        ]
        if not own:
            raise InputError(f"{file} defines no function. It needs one called {quoted(name)}.")
        raise InputError(f"{file}: {unknown('function', name, own)}")
    return cast("Callable[..., Any]", function)


def _run(path: Path) -> ModuleType:
    try:
        source = path.read_bytes()
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", error)
        raise InputError(f"Cannot read {path}: {cause}. Check the path.") from error
    digest = hashlib.sha256(bytes(path.resolve())).hexdigest()[:12]
    module = ModuleType(f"patiencelab_user_{digest}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses and pickle look a module up by name
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        raise InputError(f"Running {path} raised {type(error).__name__}: {error}") from error
    return module
