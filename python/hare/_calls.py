"""Turns a call's arguments into those of a command, and the command's messages into Python's."""

import os
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from hare._inputs import Documents, path_argument, paths_or_lines
from hare._progress import Meter, Progress

Result = TypeVar("Result")

# Quoted text is the user's own, and stays as it is.
FLAG = re.compile(r'("(?:[^"\\]|\\.)*")|(?<![\w-])--([a-z][a-z-]*)')
IN_MEMORY = re.compile(r"<(\w+)>\.jsonl?(?:, line (\d+))?")
# These say where a command prints, which here is the return value.
NOT_OPTIONS = {"json", "output", "help"}


class HareWarning(UserWarning):
    """Something was left out, guessed at or of no effect."""


def in_python_terms(message: str) -> str:
    message = IN_MEMORY.sub(lambda found: f"{found[1]}[{int(found[2]) - 1}]" if found[2] else found[1], message)
    return FLAG.sub(lambda found: found[1] or found[2].replace("-", "_") + "=", message)


def flags(name: str, value: object) -> list[str]:
    flag = "--" + name.replace("_", "-")
    if name in NOT_OPTIONS:
        raise TypeError(f"unexpected keyword argument {name!r}")
    if value is None or value is False:
        return []
    if value is True:
        return [flag]
    if isinstance(value, os.PathLike):
        return [f"{flag}={os.fspath(value)}"]
    if isinstance(value, Mapping):
        return [f"{flag}={key}={each}" for key, each in value.items()]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [f"{flag}={value}"]
    if name == "hidden":
        return [f"{flag}={','.join(map(str, value))}"]
    return [f"{flag}={each}" for each in value]


class Request:
    """The native module reads `arguments` and `held`, and calls `hear`."""

    def __init__(self, options: Mapping[str, object], progress: Progress = True) -> None:
        self.arguments = [flag for name, value in options.items() for flag in flags(name, value)]
        self.held: list[tuple[str, bytes]] = []
        self.meter = Meter(progress)
        self.warnings: list[str] = []

    def hold(self, name: str, content: bytes) -> "Request":
        self.held.append((name, content))
        self.arguments.append(name)
        return self

    def read(self, documents: Documents | None, role: str, *, is_option: bool = False) -> "Request":
        """`role` names documents that are in memory, in messages."""
        if documents is None:
            if is_option:
                return self
            raise TypeError("expected documents, and got None")
        given = paths_or_lines(documents)
        if isinstance(given, bytes):
            self.held.append((f"<{role}>.jsonl", given))
            given = [f"<{role}>.jsonl"]
        self.arguments += [f"--{role}={path}" if is_option else path_argument(path) for path in given]
        return self

    def hear(self, kind: str, text: str, count: int) -> None:
        if kind == "start":
            self.meter.start(text, count)
        elif kind == "advance":
            self.meter.advance(count)
        elif kind == "status":
            self.meter.status = text
        elif kind == "note":
            self.meter.note(in_python_terms(text))
        else:
            self.warnings.append(in_python_terms(text))

    def run(self, work: Callable[["Request"], Result]) -> Result:
        try:
            return work(self)
        except (ValueError, OSError) as error:
            if unknown := re.match(r"unexpected argument '--([\w-]+)", str(error)):
                raise TypeError(f"unexpected keyword argument {unknown[1].replace('-', '_')!r}") from None
            if error.args and isinstance(error.args[0], str):
                error.args = (in_python_terms(error.args[0]), *error.args[1:])
            raise
        finally:
            self.meter.clear()
            for warning in self.warnings:
                warnings.warn(warning, HareWarning, stacklevel=3)
