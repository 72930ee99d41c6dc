"""Order names by what their digits mean: ``file9`` before ``file10``.

>>> import digitsort
>>> digitsort.sorted(["img10.png", "IMG9.png"])
['IMG9.png', 'img10.png']
>>> digitsort.sorted(["t=2.5", "t=2.125"], decimal=True)
['t=2.125', 't=2.5']

A name is a ``str``, ``bytes`` or a path. ``None``, NaN and nulls are missing names: they go last in
both directions, and have no key or rank. ``order`` is one of `ORDERS`, and any further keywords are
among `SWITCHES`. ``threads`` limits the threads, and 0 means one for each core.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, SupportsIndex, TypeAlias, TypeVar, overload

from . import _columns, _native, _sql
from ._order import order_of

__all__ = [
    "ORDERS",
    "SWITCHES",
    "argsort",
    "chains",
    "compare",
    "digits",
    "key",
    "keys",
    "ranks",
    "register",
    "sorted",
]
__version__ = _native.VERSION

ORDERS: dict[str, str] = dict(_native.orders())
"""Each order's name, and an example of it."""

SWITCHES: dict[str, str] = dict(_native.switches())
"""Each switch's keyword, and what it does."""

_T = TypeVar("_T")
_Name: TypeAlias = str | bytes | PathLike[str] | PathLike[bytes]
_Missing: TypeAlias = float | None
_Switch: TypeAlias = bool | int | str | None


def sorted(
    names: Iterable[_T],
    /,
    key: Callable[[_T], _Name | _Missing] | None = None,
    reverse: bool = False,
    *,
    order: str = "natural",
    threads: int = 0,
    **switches: _Switch,
) -> list[_T]:
    """Return a sorted list. Items with one name keep their order, in reverse too."""
    items = names if isinstance(names, list) else _columns.items(names)
    return order_of(order, **switches).sorted(items, key, bool(reverse), threads)


def argsort(
    names: object,
    /,
    *,
    reverse: bool = False,
    order: str = "natural",
    threads: int = 0,
    **switches: _Switch,
) -> Any:
    """Return the indices that sort an iterable or a column, in a form that its library takes.

    >>> argsort(["a10", None, "a9"])
    [2, 0, 1]
    """
    return _columns.Job("argsort", order, switches, threads, bool(reverse))(names)


def keys(names: object, /, *, order: str = "natural", threads: int = 0, **switches: _Switch) -> Any:
    """Return the `key` of each name, as the kind of column or expression that was given."""
    return _columns.Job("keys", order, switches, threads)(names)


def ranks(
    names: object, /, *, order: str = "natural", threads: int = 0, **switches: _Switch
) -> Any:
    """Return dense ranks from 1, as the kind of column that was given.

    A column of numbers or dates is ranked by its values.

    >>> ranks(["a10", "a9", None, "a9"])
    [2, 1, None, 1]
    """
    return _columns.Job("ranks", order, switches, threads)(names)


@overload
def key(name: _Name, /, *, order: str = ..., **switches: _Switch) -> bytes: ...
@overload
def key(name: _Missing, /, *, order: str = ..., **switches: _Switch) -> None: ...
def key(name: object, /, *, order: str = "natural", **switches: _Switch) -> bytes | None:
    """Return bytes that compare as the name does. They can be stored, unless a locale is set.

    >>> max(["v1.9", "v1.10"], key=key)
    'v1.10'
    """
    return order_of(order, **switches).key(name)


def compare(
    a: _Name | _Missing, b: _Name | _Missing, /, *, order: str = "natural", **switches: _Switch
) -> int:
    """Return -1 if ``a`` comes first, 1 if ``b`` does, and 0 if they are the same name."""
    return order_of(order, **switches).compare(a, b)


def register(connection: object, /, *, order: str = "natural", **switches: _Switch) -> None:
    """Give a sqlite3 or DuckDB connection ``digitsort_key(name[, order])``.

    SQLite also gets ``COLLATE digitsort``. Both use the order given here, unless SQL names another.
    """
    _sql.register(connection, order_of(order, **switches))


def chains(values: Iterable[SupportsIndex], /, *, threads: int = 0) -> list[int]:
    """Return the values in chains of rising value and digit sum, one chain after another.

    >>> chains([19, 5, 21, 7])
    [5, 7, 19, 21]
    """
    return memoryview(_native.chains(_columns.items(values), threads)).cast("Q").tolist()


def digits(counts: Iterable[SupportsIndex], /) -> list[int]:
    """Return the arrangement with the largest pair sum, given how often each digit occurs.

    >>> digits([1, 0, 1, 1, 0, 0, 0, 0, 0, 0])
    [3, 2, 0]
    """
    return list(_native.digits(_columns.items(counts)))
