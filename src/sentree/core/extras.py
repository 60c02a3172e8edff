"""Optional dependencies."""

import importlib
from types import ModuleType

from sentree.core.errors import MissingExtraError


def require(module: str, extra: str) -> ModuleType:
    """Import an optional package, or say in one line how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f'this needs {module.partition(".")[0]}; in sentree\'s repository, run: pip install ".[{extra}]"'
        ) from error
