"""The real command, to compare with, and names to give it."""

import os
import random
import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parents[2]
PIECES = "a A b img é É ß я 中 ٣ 0 1 2 9 10 007 1.0.0 -rc 2.5 1e3 K Mar IV ::1 . - + _ / ~".split()

Command = Callable[..., list[str]]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", "200")),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def seeded_names(count: int) -> list[str]:
    """Names in several scripts, with repeats and an empty one."""
    rng = random.Random(1)
    return ["".join(rng.choices([*PIECES, " "], k=rng.randrange(6))) for _ in range(count)]


@pytest.fixture(scope="session")
def names() -> list[str]:
    """Enough for the engine to use threads, and for DuckDB to use several vectors."""
    return seeded_names(20_000)


@pytest.fixture(scope="session")
def program() -> str:
    """The path of the command: $DIGITSORT, or else a fresh build."""
    if "DIGITSORT" in os.environ:
        return os.environ["DIGITSORT"]
    subprocess.run(["cargo", "build", "--quiet"], cwd=ROOT, check=True)
    return str(ROOT / "target/debug/digitsort")


@pytest.fixture(scope="session")
def command(program: str) -> Command:
    """Gives the lines that the command prints, for its lines of input and its arguments."""

    def run(lines: Iterable[str], *arguments: str) -> list[str]:
        text = "".join(f"{line}\n" for line in lines).encode(errors="surrogateescape")
        done = subprocess.run([program, *arguments], input=text, capture_output=True, check=True)
        return done.stdout.decode(errors="surrogateescape").split("\n")[:-1]

    return run


@pytest.fixture(scope="session")
def expected(names: list[str], command: Command) -> list[str]:
    return command(names)
