"""ASReview's default model as the reader's guide, for a figure to set beside `hare simulate --query`.

ASReview cannot start from a phrase. So the texts are read in order of their likeness to the phrase until one relevant
and one irrelevant are known. From there its own simulation runs, and relearns after every verdict.
"""

import math
from collections.abc import Sequence

import numpy as np
from asreview import ActiveLearningCycle, Simulate
from asreview.models.models import get_ai_config
from sklearn.feature_extraction.text import TfidfVectorizer


class AtFinds:
    """Ends a simulation once enough is found, which spares the long tail."""

    def __init__(self, needed: int) -> None:
        self.needed = needed

    def stop(self, results: dict[str, list[int]], _: object) -> bool:
        return sum(results["label"]) >= self.needed


def read_to_recall(query: str, texts: Sequence[str], relevant: Sequence[bool], recall: float) -> float:
    """The share of the texts that is read."""
    settings = get_ai_config()["value"]
    vectorizer = TfidfVectorizer(**settings.feature_extractor_param)
    features = vectorizer.fit_transform(texts)
    likeness = (features @ vectorizer.transform([query]).T).toarray().ravel()
    labels = np.array(relevant, dtype=int)
    first: list[int] = []
    for text in np.argsort(-likeness, kind="stable"):
        first.append(text)
        if len(set(labels[first])) == 2:
            break
    stopper = AtFinds(math.ceil(recall * labels.sum()))
    cycle = ActiveLearningCycle.from_meta(settings)
    simulation = Simulate(features, labels, cycle, stopper=stopper, skip_transform=True, print_progress=False)
    simulation.label(first)
    simulation.review()
    return len(simulation._results) / len(texts)
