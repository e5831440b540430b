"""Documents as Python holds them. Those in memory reach HARE as JSON Lines, and never touch the disk."""

import ast
import contextlib
import datetime
import decimal
import json
import math
import os
import uuid
from collections.abc import Iterable, Mapping
from typing import Any, Protocol

PathName = str | os.PathLike[str]
Record = Mapping[str, Any]


class Frame(Protocol):
    """A pandas frame."""

    columns: Any
    index: Any

    def convert_dtypes(self) -> Any: ...


Documents = PathName | Frame | Record | Iterable[Record] | Iterable[str] | Iterable[os.PathLike[str]]
"""A file or a folder, several as `Path`s, records such as `{"id": ..., "text": ...}`, texts, or a frame."""

# The longest name that a file may have.
LONGEST_PATH = 4096
SPAN_COLUMNS = {"label", "labels", "entities", "spans", "ents", "annotations", "annotation"}


def path_argument(path: PathName) -> str:
    name = os.path.expanduser(path)  # noqa: PTH111 (a Path would drop a leading "./", which tells a folder from a hub name)
    return f"./{name}" if name.startswith("-") else name


def plain(value: Any) -> Any:
    """A value that JSON can hold. NumPy's become Python's, and a missing one becomes None."""
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, str | int):
        return value
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if hasattr(value, "tolist"):
        return plain(value.tolist())
    if isinstance(value, list | tuple | set):
        return [plain(each) for each in value]
    if isinstance(value, datetime.date | datetime.time):
        return value.isoformat()
    if isinstance(value, datetime.timedelta | decimal.Decimal | uuid.UUID | os.PathLike):
        return str(value)
    raise TypeError(f"a document cannot hold a value of type {type(value).__name__}")


def json_lines(records: Iterable[Record]) -> bytes:
    lines = [json.dumps(plain(record)) + "\n" for record in records]
    if not lines:
        raise ValueError("there are no documents")
    return "".join(lines).encode()


def has_id(names: Iterable[Any]) -> bool:
    usual = {"id", "documentid", "docid", "noteid", "reportid", "pmid", "filename"}
    return any("".join(filter(str.isalnum, str(name).lower())) in usual for name in names)


def with_ids(items: list[Any], ids: Iterable[Any]) -> list[Record]:
    """A document with no id of its own takes its index, so that results can be joined back."""
    records: list[Record] = []
    for item, fallback in zip(items, ids, strict=True):
        if isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[1], Mapping):
            item = {"text": item[0], **item[1]}
        record = {"text": item} if isinstance(item, str) else item
        if not isinstance(record, Mapping):
            raise TypeError(f"document {fallback} is of type {type(item).__name__}; expected a string or a dict")
        records.append(record if has_id(record) else {"id": str(fallback), **record})
    return records


def cell_value(column: Any, cell: Any) -> Any:
    """A column of spans that has been through a CSV file holds their text."""
    if column in SPAN_COLUMNS and isinstance(cell, str) and cell.startswith("["):
        with contextlib.suppress(ValueError, SyntaxError):
            return ast.literal_eval(cell)
    return cell


def rows_of(frame: Frame) -> list[Record]:
    # One missing value makes floats of a column of whole numbers, and this undoes that.
    rows = frame.convert_dtypes().to_dict("records")
    return with_ids([{column: cell_value(column, cell) for column, cell in row.items()} for row in rows], frame.index)


def paths_or_lines(documents: Any) -> list[str] | bytes:
    if (
        isinstance(documents, str)
        and not os.path.lexists(path_argument(documents))
        and (" " in documents.strip() or len(documents) > LONGEST_PATH)
    ):
        raise FileNotFoundError(f"there is no file {documents[:60]!r}; to pass a text, put it in a list")
    if isinstance(documents, str | os.PathLike):
        return [path_argument(documents)]
    if hasattr(documents, "columns") and hasattr(documents, "index"):
        return json_lines(rows_of(documents))
    if hasattr(documents, "to_list") and hasattr(documents, "index"):
        return json_lines(with_ids(documents.to_list(), documents.index))
    items: list[Any] = [documents] if isinstance(documents, Mapping) else list(documents)
    if items and all(isinstance(item, os.PathLike) for item in items):
        return [path_argument(item) for item in items]
    if items and all(isinstance(item, str) and os.path.isfile(item) for item in items):  # noqa: PTH113 (a long text would raise)
        raise ValueError("a list of strings holds texts, and these are the names of files; pass them as pathlib.Path")
    return json_lines(with_ids(items, range(len(items))))
