"""The self-contained report: a page that has no script and loads nothing."""

from collections.abc import Sequence

from foveal.errors import InputError
from foveal.quality.rater import rate_many
from foveal.quality.results import Rating
from foveal.readability.comparison import compare_documents
from foveal.readability.results import Document
from foveal.readability.scorer import Model, load_scorer
from foveal.web import panels
from foveal.web.rewrite import rewrite_html
from foveal.web.templating import render


def report_page(
    texts: Sequence[str], names: Sequence[str], target: str, reader: str, model: Model, device: str
) -> str:
    """Score and rate one text, or a text and its rewrite, and return the report."""
    scorer = load_scorer(model, device)
    documents = list(scorer.score_many(texts))
    ratings = list(rate_many(texts))
    if len(texts) == 1:
        return report_html(documents[0], ratings[0], names[0], target, reader)
    for name, document in zip(names, documents, strict=True):
        if document.unscored:
            raise InputError(f"{name}: cannot be compared, as it has no score: {document.unscored}")
    comparison = compare_documents(documents[0], documents[1], scorer.scales)
    return rewrite_html(comparison, ratings, names, target, reader)


def report_html(document: Document, rating: Rating, title: str, target: str, reader: str) -> str:
    """The report of a scored and rated text. Its switches start at `target` and `reader`."""
    return render(
        "report.html",
        title=title,
        target=target,
        reader=reader,
        panels=panels.readability(document) | {"quality": panels.quality(rating, document)},
        text=panels.marked_text(document),
    )
