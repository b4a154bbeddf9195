"""Similarity methods, one to a file, and their lookup by name."""

import pkgutil
from collections.abc import Iterable
from functools import cache
from importlib import import_module

from narrsim_core.errors import InputError
from narrsim_core.methods.base import Method
from narrsim_core.settings import Settings

Methods = str | Method | Iterable[str | Method]


def known_methods() -> dict[str, type[Method]]:
    """Every named subclass of `Method`, here or in the user's code; those that need least come first."""
    _import_all()
    return dict(sorted(Method.named.items(), key=lambda item: (len(item[1].needs), item[0])))


def parse_method(method: str | Method, settings: Settings | None = None) -> Method:
    """The method that `name` or `name:mask` stands for. The mask is checked against a corpus later."""
    if isinstance(method, Method):
        return method
    name, _, mask = method.strip().lower().partition(":")
    if name not in (known := known_methods()):
        raise InputError(f"There is no method “{name}”. Choose from {', '.join(known)}.")
    return known[name](mask or "none", settings)


def parse_methods(methods: Methods, settings: Settings | None = None) -> dict[str, Method]:
    """Methods by the string that names them, from a list or from one string with commas."""
    if isinstance(methods, str | Method):
        methods = methods.split(",") if isinstance(methods, str) else [methods]
    found = {str(one).strip(): parse_method(one, settings) for one in methods if str(one).strip()}
    if not found:
        raise InputError(f"Name at least one method, from {', '.join(known_methods())}.")
    return found


@cache
def _import_all() -> None:
    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
