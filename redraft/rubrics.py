"""Reads and writes rubrics as TOML."""

import tomllib
from collections.abc import Sequence
from pathlib import Path

import tomli_w
from pydantic import ValidationError

from redraft.checks import CHECKS
from redraft.errors import RedraftError
from redraft.launcher import RUBRICS
from redraft.records import Rubric
from redraft.validation_messages import field_problems

DEFAULT_RUBRIC = "grounded"


def shipped_rubrics() -> list[str]:
    """Return the names of the shipped rubrics, with the default first."""
    names = sorted(path.stem for path in RUBRICS.glob("*.toml"))
    return sorted(names, key=lambda name: name != DEFAULT_RUBRIC)


def load_rubric(name_or_path: str | Path, offered: Sequence[str] = ()) -> Rubric:
    """Load a shipped rubric by name, or else the TOML file at that path. An error lists `offered`."""
    shipped = shipped_rubrics()
    path = RUBRICS / f"{name_or_path}.toml" if name_or_path in shipped else Path(name_or_path)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise RedraftError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None
    except (OSError, ValueError):
        raise RedraftError(
            f"There is no rubric to read at {name_or_path}. "
            f"Give the path of a TOML file, or one of: {', '.join(offered or shipped)}."
        ) from None
    return parse_rubric(text, str(path))


def parse_rubric(toml_text: str, origin: str) -> Rubric:
    """Parse and check a rubric's TOML. `origin` says, in an error, where the text came from."""
    try:
        rubric = Rubric.model_validate(tomllib.loads(toml_text))
    except tomllib.TOMLDecodeError as error:
        raise RedraftError(f"{origin} is not valid TOML: {error}.") from None
    except RecursionError:
        raise RedraftError(f"{origin} is nested too deeply to be a rubric.") from None
    except ValidationError as error:
        raise RedraftError(f"{origin}: {'; '.join(field_problems(error))}.") from None
    return check_rubric(rubric, origin)


def read_rubric(data: bytes, origin: str) -> Rubric:
    try:
        return parse_rubric(data.decode("utf-8-sig"), origin)
    except UnicodeDecodeError:
        raise RedraftError(f"{origin} is not UTF-8 text. Save it as UTF-8.") from None


def rubric_toml(rubric: Rubric) -> str:
    """Return the rubric as TOML, which reads back as the same version."""
    return tomli_w.dumps(rubric.plain())


def check_rubric(rubric: Rubric, origin: str) -> Rubric:
    """Return the rubric, or raise `RedraftError` if it names a check that does not exist."""
    for position, check in enumerate(rubric.checks):
        if check not in CHECKS:
            raise RedraftError(
                f"{origin}: checks[{position}]: {check} is not a check; choose from {', '.join(CHECKS)}."
            )
    return rubric
