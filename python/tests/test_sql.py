"""SQLite and DuckDB."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

import duckdb
import pyarrow as pa
import pytest
from conftest import Command

import digitsort


@pytest.fixture(params=["sqlite3", "duckdb"])
def database(request: pytest.FixtureRequest, names: list[str]) -> Iterator[Any]:
    with closing({"sqlite3": sqlite3, "duckdb": duckdb}[request.param].connect(":memory:")) as db:
        if request.param == "duckdb":
            db.from_arrow(pa.table({"id": names})).create("files")
        else:
            db.execute("CREATE TABLE files (id TEXT)")
            db.executemany("INSERT INTO files VALUES (?)", zip(names))
        digitsort.register(db)
        yield db


def column(database: Any, query: str) -> list:
    return [row[0] for row in database.execute(query).fetchall()]


def test_order_by_agrees_with_the_command(database: Any, names: list, command: Command) -> None:
    query = "SELECT id FROM files ORDER BY digitsort_key({})"
    assert column(database, query.format("id")) == command(names)
    assert column(database, query.format("id, 'size'")) == command(names, "--order", "size")
    assert column(database, query.format("id, 'natural,signed'")) == command(names, "--signed")
    digitsort.register(database, decimal=True)
    assert column(database, query.format("id")) == command(names, "--decimal")


def test_keys_are_the_packages_own(database: Any) -> None:
    rows = [("a1", "natural"), ("a1", "semver"), (None, "natural"), ("a1", None), (b"\xff", "size")]
    keys = [order and digitsort.key(name, order=order) for name, order in rows]
    assert [
        database.execute("SELECT digitsort_key(?, ?)", row).fetchone()[0] for row in rows
    ] == keys
    mixed = "SELECT 'a1' AS id, 'natural' AS o UNION ALL SELECT 'a1', 'semver'"
    database.execute(f"CREATE TABLE mixed AS {mixed}")
    assert column(database, "SELECT digitsort_key(id, o) FROM mixed") == keys[:2]


def test_a_wrong_order_is_an_error(database: Any) -> None:
    for order in "none", "random":
        with pytest.raises((sqlite3.OperationalError, duckdb.Error)):
            column(database, f"SELECT digitsort_key('a', '{order}')")
    with pytest.raises(TypeError, match="found str"):
        digitsort.register("files.db")


def test_sqlite_collates_and_indexes(tmp_path: Path, names: list[str], expected: list[str]) -> None:
    with closing(sqlite3.connect(tmp_path / "files.db")) as db, db:
        digitsort.register(db)
        db.execute("CREATE TABLE files (id TEXT)")
        db.execute("CREATE INDEX by_key ON files (digitsort_key(id))")
        db.executemany("INSERT INTO files VALUES (?)", zip(names))
    with closing(sqlite3.connect(tmp_path / "files.db")) as db:
        digitsort.register(db)
        query = "SELECT id FROM files ORDER BY digitsort_key(id)"
        assert "INDEX by_key" in db.execute(f"EXPLAIN QUERY PLAN {query}").fetchone()[-1]
        assert column(db, query) == expected
        assert column(db, "SELECT id FROM files ORDER BY id COLLATE digitsort") == expected
        assert column(db, "SELECT digitsort_key(10)") == [digitsort.key("10")]
