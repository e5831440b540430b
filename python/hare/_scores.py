"""Scores in memory, and all that is done with them."""

import html
import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from hare import _native
from hare._calls import Request
from hare._inputs import Documents, PathName, path_argument
from hare._progress import Progress

Row = dict[str, Any]
Threshold = float | Mapping[str, float] | None
FRAME_HEIGHT = 720


class Scores:
    """Documents with one or more annotation sets. As the last value of a notebook cell, they show as the viewer."""

    def __init__(self, file: bytes) -> None:
        self._file = file

    def _request(self, options: Mapping[str, object], gold: Documents | None = None) -> Request:
        return Request(options).hold("<scores>.json", self._file).read(gold, "gold", is_option=True)

    @property
    def sets(self) -> list[str]:
        """The annotation sets' names."""
        header = json.loads(self._file[: self._file.index(b"\n")] + b"]}")
        return [each["name"] for each in header["sets"]]

    def __len__(self) -> int:
        """The number of documents, which have a line each between the header and the closing line."""
        return self._file.count(b"\n") - 2

    def __add__(self, other: "Scores") -> "Scores":
        """The sets of both, joined by document id, to be compared."""
        if not isinstance(other, Scores):
            return NotImplemented
        return Scores(self._request({}).hold("<other scores>.json", other._file).run(_native.gather))

    def with_gold(self, gold: Documents, **options: object) -> "Scores":
        """The same scores with the labels of `gold`, joined by document id."""
        return Scores(self._request(options, gold).run(_native.gather))

    def evaluate(
        self, gold: Documents | None = None, *, set: str | None = None, threshold: Threshold = None, **options: object
    ) -> Row:
        """What `hare eval --json` prints."""
        request = self._request({"set": set, "threshold": threshold, **options}, gold)
        figures: Row = json.loads(request.run(_native.evaluate))
        return figures

    def compare(self, gold: Documents | None = None, **options: object) -> Row:
        """What `hare compare --json` prints: each set's figures, and the second less the first with its interval."""
        comparison: Row = json.loads(self._request(options, gold).run(_native.compare))
        return comparison

    def rank(
        self, *, top: int | None = None, set: str | None = None, threshold: Threshold = None, **options: object
    ) -> list[Row]:
        """A row per document, the most relevant first. `pandas.DataFrame` takes the list as it is."""
        request = self._request({"top": top, "set": set, "threshold": threshold, **options})
        rows: list[Row] = json.loads(request.run(_native.rank))
        return rows

    def entities(self, *, set: str | None = None, **options: object) -> list[Row]:
        """A row per entity, with its document's id, and its start, end, label, score and text."""
        rows: list[Row] = json.loads(self._request({"set": set, **options}).run(_native.entities))
        return rows

    def save(self, path: PathName, *, overwrite: bool = False) -> None:
        """Writes a scores file, gzipped if its name ends in .gz."""
        request = Request({"overwrite": overwrite})
        request.run(lambda request: _native.save_scores(request, self._file, path_argument(path)))

    def export(
        self, path: PathName, *, no_text: bool = False, keep_names: bool = False, overwrite: bool = False
    ) -> None:
        """Writes the viewer with these scores in it, as one offline file."""
        request = self._request({"no_text": no_text, "keep_names": keep_names, "overwrite": overwrite})
        request.run(lambda request: _native.export(request, path_argument(path)))

    def _repr_html_(self) -> str:
        # The page's policy holds hashes of its text, so no host's encoding may change that.
        page = html.escape(self._request({}).run(_native.page)).encode("ascii", "xmlcharrefreplace").decode()
        style = f"width: 100%; height: {FRAME_HEIGHT}px; border: 0"
        return f'<iframe title="HARE" style="{style}" srcdoc="{page}"></iframe>'

    def __repr__(self) -> str:
        documents = "1 document" if len(self) == 1 else f"{len(self):,} documents"
        return f"<hare.Scores of {documents}, sets {self.sets}>"


def read(scores: Documents, *, gold: Documents | None = None, **options: object) -> Scores:
    """Reads scores or another system's output. With `gold`, the spans of any other corpus are read as predictions."""
    request = Request(options).read(scores, "predicted").read(gold, "gold", is_option=True)
    return Scores(request.run(_native.gather))


def find(
    documents: Documents,
    query: str | Iterable[str] | None = None,
    *,
    terms: PathName | None = None,
    like: str | Iterable[str] | None = None,
    unlike: str | Iterable[str] | None = None,
    papers: PathName | None = None,
    decisions: str | None = None,
    unit: Literal["passage", "document"] | None = None,
    encoder: PathName | None = None,
    progress: Progress = True,
    **options: object,
) -> Scores:
    """Scores documents from a few words or known examples, with no model, as `hare find` does.

    With an `encoder`, which is a hub name or a folder, it finds by meaning too.
    """
    examples = {"like": like, "unlike": unlike, "papers": papers, "decisions": decisions}
    request = Request(
        {"query": query, "terms": terms, **examples, "unit": unit, "encoder": encoder, **options}, progress
    )
    return Scores(request.read(documents, "documents").run(_native.find))
