"""A review that was done in the page: its topics, its tables and its report."""

import json
import os
from collections.abc import Iterable
from typing import Any, Literal

from hare import _native
from hare._calls import Request
from hare._inputs import Documents, PathName, path_argument
from hare._scores import Row

TableName = Literal[
    "answers", "passages", "documents", "records", "set-aside", "duplicates", "verdicts", "portions", "files"
]


class Review:
    """Documents with every reviewer's marks, as they were when `open_review` read them."""

    def __init__(self, native: _native.Review) -> None:
        self._native = native

    @property
    def topics(self) -> list[str]:
        """The names of those that have marks on the documents."""
        return self._native.topics()

    def table(
        self, name: TableName | None = None, *, topic: str | None = None, group_by: str | None = None
    ) -> list[Row]:
        """The rows of `hare results --table`, of every topic or of one. `pandas.DataFrame` takes the list as it is."""
        request = Request({"name": name, "topic": topic, "group_by": group_by})
        header, rows = json.loads(request.run(self._native.table))
        return [dict(zip(header, row, strict=True)) for row in rows]

    def report(self, topic: str | None = None, *, no_text: bool = False) -> dict[str, Any]:
        """What `hare report --json` prints. `topic` is needed where there are several."""
        figures: dict[str, Any] = json.loads(Request({"topic": topic, "no_text": no_text}).run(self._native.report))
        return figures

    def __repr__(self) -> str:
        return f"<hare.Review, topics {self.topics}>"


def open_review(project: Documents, *, marks: PathName | Iterable[PathName] = (), **options: object) -> Review:
    """Opens a project that the page saved, or merges several, or opens documents with the `marks` that are on them."""
    files = [marks] if isinstance(marks, str | os.PathLike) else marks
    request = Request({"marks": [path_argument(file) for file in files], **options}).read(project, "documents")
    return Review(request.run(_native.open_review))
