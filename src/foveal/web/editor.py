"""The editor's page, and the requests that only that page makes."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, JSONResponse, Response

from foveal.readability.heatmap import heat_step, stylesheet
from foveal.readability.results import Word
from foveal.web import panels
from foveal.web.models import Loaded
from foveal.web.schemas import TextRequest
from foveal.web.templating import render

router = APIRouter(include_in_schema=False)


@router.get("/")
def page() -> HTMLResponse:
    return HTMLResponse(render("editor.html", title="Editor", target="B1", reader="learner"))


@router.get("/editor/heatmap.css")
def heat_colours() -> Response:
    return Response(stylesheet(), media_type="text/css")


@router.post("/editor/view")
def view(body: TextRequest, models: Loaded) -> JSONResponse:
    """The marks, as the rows that marks.js reads, and the panels that follow each keystroke."""
    document = models.scorer.score(body.text)
    return JSONResponse(
        {
            "words": _rows(document.words),
            "sentences": [(s.start, s.end, s.cefr) for s in document.sentences],
            "panels": panels.readability(document) | {"brief": panels.brief(document)},
        }
    )


@router.post("/editor/quality")
def quality(body: TextRequest, models: Loaded) -> JSONResponse:
    """The panel that waits for a pause in typing."""
    panel = panels.quality(models.rater.rate(body.text), models.scorer.score(body.text))
    return JSONResponse({"panels": {"quality": panel}})


def _rows(words: list[Word]) -> list[tuple[int | str, ...]]:
    reasons = {text: ", ".join(w.reasons) for text, w in {w.text: w for w in words}.items()}
    return [
        (
            word.start,
            word.end,
            round(native_ms := word.native.total_ms),
            heat_step("native", native_ms),
            round(learner_ms := word.learner.total_ms),
            heat_step("learner", learner_ms),
            reasons[word.text],
        )
        for word in words
    ]
