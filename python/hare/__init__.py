"""Find where a topic appears in a pile of documents.

    model = hare.train("train.jsonl", dev="dev.jsonl")
    scores = model.predict("test.jsonl")
    scores.evaluate()["f2"]

Every option of the matching command is a keyword argument: `--text-column note` is `text_column="note"`.
"""

from hare._calls import HareWarning
from hare._inputs import Documents
from hare._model import Model, load, terms, train
from hare._native import VERSION
from hare._outside import from_pipeline, from_spacy, from_tokens
from hare._review import Review, open_review
from hare._scores import Scores, find, read

__version__ = VERSION
__all__ = [
    "Documents",
    "HareWarning",
    "Model",
    "Review",
    "Scores",
    "find",
    "from_pipeline",
    "from_spacy",
    "from_tokens",
    "load",
    "open_review",
    "read",
    "terms",
    "train",
]
