"""What the library says that it can do."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Optional

from ._errors import ArgumentError
from ._library import encode, library, rows


@dataclass(frozen=True)
class Option:
    help: str
    default: str
    choices: tuple[str, ...]
    limits: Optional[tuple[float, float]]  # of a number


def keyword(name: bytes) -> str:
    return name.decode().replace("-", "_")


def library_name(name: str) -> bytes:
    return encode(name.replace("_", "-"))


def filters() -> dict[str, str]:
    """Each filter's name and summary. The first is the default."""
    return {row[0].name.decode(): row[0].summary.decode() for row in rows(library.lobecl_filter_at)}


def roles() -> list[str]:
    """The keywords that take images."""
    return [keyword(name) for name in rows(library.lobecl_role_at)]


def describe(table: Iterable[Any]) -> dict[str, Option]:
    numbers = 0, 1  # LOBECL_OPTION_NUMBER and _INTEGER
    return {
        keyword(info.key): Option(
            info.help.decode(),
            info.default_value.decode(),
            tuple(info.choices.decode().split("|")) if info.choices else (),
            (info.minimum, info.maximum) if info.type in numbers else None,
        )
        for info in (row[0] for row in table)
    }


def options(filter: str = "auto") -> dict[str, Option]:
    """The keywords that set this filter's options."""
    found = describe(rows(library.lobecl_option_at, encode(filter)))
    if not found:
        raise ArgumentError(f"unknown filter '{filter}': expected {', '.join(filters())}")
    return found


def upsample_options() -> dict[str, Option]:
    """The keywords that set the options of `upsample`."""
    return describe(rows(library.lobecl_upsampler_option_at))
