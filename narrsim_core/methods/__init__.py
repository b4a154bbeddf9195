"""Similarity methods, one to a file, and their lookup by name."""

import pkgutil
from collections.abc import Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any

import numpy as np

from narrsim_core.errors import InputError
from narrsim_core.methods.base import Method
from narrsim_core.methods.supplied import supplied
from narrsim_core.settings import Settings

OneMethod = Any  # A name, a `Method` or its class, or whatever `supplied` takes.
Methods = Any  # One of those, a string of names with commas, a list, or a mapping from names.


def known_methods() -> dict[str, type[Method]]:
    """Every named subclass of `Method`, here or in the user's code; those that need least come first."""
    _import_all()
    return dict(sorted(Method.named.items(), key=lambda item: (len(item[1].needs), item[0])))


def parse_method(method: OneMethod, settings: Settings | None = None, called: str | None = None) -> Method:
    """What `name`, `name:mask` or a researcher's own stands for. The mask is checked later."""
    if isinstance(method, Method):
        return method
    if isinstance(method, type) and issubclass(method, Method):
        return method(settings=settings)
    if not isinstance(method, str):
        return supplied(method, called)
    name, _, mask = method.strip().lower().partition(":")
    if name not in (known := known_methods()):
        raise InputError(f"There is no method “{name}”. Choose from {', '.join(known)}.")
    return known[name](mask or "none", settings)


def parse_methods(methods: Methods, settings: Settings | None = None) -> dict[str, Method]:
    """Methods by name: from a string with commas, a list, or a mapping that gives them their names."""
    if isinstance(methods, str):
        methods = [name for name in methods.split(",") if name.strip()]
    if isinstance(methods, Mapping) and all(map(_is_method, methods.values())):
        named = [(name, parse_method(one, settings, name)) for name, one in methods.items()]
    else:
        given = [methods] if _is_method(methods) and not isinstance(methods, Sequence) else list(methods)
        parsed = [
            (one, parse_method(one, settings)) for one in given if not isinstance(one, str) or one.strip()
        ]
        named = [(one.strip() if isinstance(one, str) else str(method), method) for one, method in parsed]
    found = dict(named)
    if twice := [name for name, method in named if method is not found[name] and not method.cacheable]:
        raise InputError(
            f"Two methods are called “{twice[0]}”. Name them: methods={{'first': …, 'second': …}}."
        )
    if not found:
        raise InputError(f"Name at least one method, from {', '.join(known_methods())}.")
    return found


def _is_method(given: Any) -> bool:
    """Whether it is a whole method, and not a list of them or one story's row of numbers."""
    if isinstance(given, Mapping):
        return not all(np.isscalar(value) for value in given.values())
    return isinstance(given, str | Method) or callable(given) or getattr(given, "ndim", 0) == 2


@cache
def _import_all() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
