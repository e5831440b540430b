"""Training, loading and running a model."""

import json
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from hare import _native
from hare._calls import Request
from hare._inputs import Documents, Frame, PathName, path_argument
from hare._progress import Progress
from hare._scores import Scores


class Model:
    """Something that scores documents. It comes from `train`, `load` or `terms`."""

    def __init__(self, native: _native.Model, training: dict[str, Any] | None = None) -> None:
        self._native = native
        self.training = training
        """What `hare train --json` prints, for a model that was trained here."""

    @property
    def labels(self) -> list[str]:
        return self._native.labels()

    def predict(
        self,
        documents: Documents,
        *,
        name: str | None = None,
        explain: bool = False,
        progress: Progress = True,
        **options: object,
    ) -> Scores:
        """Scores every token. Labels that the documents have are kept as gold."""
        request = Request({"name": name, "explain": explain, **options}, progress).read(documents, "documents")
        return Scores(request.run(self._native.predict))

    def save(self, folder: PathName, *, overwrite: bool = False) -> None:
        """Writes the folder that `load` and `hare predict` read."""
        Request({"overwrite": overwrite}).run(lambda request: self._native.save(request, path_argument(folder)))

    def export(self, path: PathName, *, examples: bool = False, overwrite: bool = False) -> None:
        """Writes a page that scores whatever files are dropped on it. Training text goes in only with `examples`."""
        request = Request({"examples": examples, "overwrite": overwrite})
        request.run(lambda request: self._native.export(request, path_argument(path)))

    def __repr__(self) -> str:
        return f"<hare.Model {self._native.name()!r}, labels {self.labels}>"


def train(
    documents: Documents,
    *,
    dev: Documents | None = None,
    unlabelled: Documents | None = None,
    preset: Literal["paper", "fast", "best", "distilled"] | None = None,
    mode: Literal["binary", "multilabel", "multiclass"] | None = None,
    labels: Iterable[str] | None = None,
    encoder: PathName | None = None,
    seed: int | None = None,
    progress: Progress = True,
    **options: object,
) -> Model:
    """Trains a tagger, as `hare train` does."""
    chosen = {"preset": preset, "mode": mode, "labels": labels, "encoder": encoder, "seed": seed, **options}
    request = Request(chosen, progress).read(documents, "documents")
    request.read(dev, "dev", is_option=True).read(unlabelled, "unlabelled", is_option=True)
    native, summary = request.run(_native.train)
    return Model(native, json.loads(summary))


def load(
    model: PathName,
    *,
    encoder: PathName | None = None,
    precision: Literal["f32", "int8"] | None = None,
    progress: Progress = True,
) -> Model:
    """Loads a model's folder, a token-classification checkpoint by hub name or folder, or a file of terms."""
    request = Request({"encoder": encoder, "precision": precision}, progress).read(os.fspath(model), "model")
    return Model(request.run(_native.load))


def terms(listed: Iterable[str] | Mapping[str, str] | Frame) -> Model:
    """A model that matches whole words in any letter case. A dict or a frame gives each term its label."""
    if isinstance(listed, str | os.PathLike):
        raise TypeError("expected a list of terms; to read a file of them, use hare.load")
    return Model(Request({}).run(lambda request: _native.terms(request, table_of_terms(listed))))


def table_of_terms(given: object) -> str:
    # pandas is optional, so its types are told by their attributes.
    listed: Any = given
    if hasattr(listed, "columns"):
        if not any(str(column).lower() in ("term", "terms") for column in listed.columns):
            raise ValueError(f"a frame of terms has the columns term and label, and this has {list(listed.columns)}")
        return str(listed.to_csv(sep="\t", index=False))
    if hasattr(listed, "to_list") and all(isinstance(key, str) for key in listed.index):
        raise TypeError("this series may hold terms or their labels; pass its to_list() or its to_dict()")
    pairs = listed.items() if isinstance(listed, Mapping) else ((term, "") for term in listed)
    return "term\tlabel\n" + "".join("\t".join(map(quoted, pair)) + "\n" for pair in pairs)


def quoted(cell: str) -> str:
    if not isinstance(cell, str):
        raise TypeError(f"a term and its label are strings, and {cell!r} is not")
    return '"' + cell.replace('"', '""') + '"'
