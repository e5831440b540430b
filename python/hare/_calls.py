"""Hands a call's inputs and options to the library, and puts the library's messages in Python's terms."""

import re
import warnings
from collections.abc import Callable, Mapping
from typing import TypeVar

from hare._inputs import Documents, paths_or_lines
from hare._progress import Meter, Progress

Result = TypeVar("Result")

# Quoted text is the user's own, and stays as it is.
FLAG = re.compile(r'("(?:[^"\\]|\\.)*")|(?<![\w-])--([a-z][a-z-]*)(?: (?=[A-Z]{2}))?')
SWITCHES = {"collapse_gold", "empty_as_unlabelled", "keep_names", "no_text", "ocr", "overwrite", "scored_only"}
IN_MEMORY = re.compile(r"<(\w+)>\.jsonl?(?:, line (\d+))?")


class HareWarning(UserWarning):
    """Something was left out, guessed at or of no effect."""


def as_keyword(flag: str) -> str:
    name = flag.replace("-", "_")
    return f"{name}=True" if name in SWITCHES else f"{name}="


def in_python_terms(message: str) -> str:
    message = IN_MEMORY.sub(lambda found: f"{found[1]}[{int(found[2]) - 1}]" if found[2] else found[1], message)
    return FLAG.sub(lambda found: found[1] or as_keyword(found[2]), message)


class Request:
    """The native module reads `inputs`, `options` and `held`, and calls `hear`."""

    def __init__(self, options: Mapping[str, object], progress: Progress = True) -> None:
        self.inputs: list[str] = []
        self.options = dict(options)
        self.held: list[tuple[str, bytes]] = []
        self.meter = Meter(progress)
        self.warnings: list[str] = []

    def hold(self, name: str, content: bytes) -> "Request":
        self.held.append((name, content))
        self.inputs.append(name)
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
        if is_option:
            self.options[role] = given
        else:
            self.inputs += given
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
            if error.args and isinstance(error.args[0], str):
                error.args = (in_python_terms(error.args[0]), *error.args[1:])
            raise
        finally:
            self.meter.clear()
            for warning in self.warnings:
                warnings.warn(warning, HareWarning, stacklevel=3)
