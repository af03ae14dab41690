"""The editor's page, and the requests that only that page makes."""

from fastapi import APIRouter
from fastapi.responses import HTMLResponse, JSONResponse, Response

from foveal.readability.heatmap import stylesheet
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
    """The marks, and the panels that follow each keystroke."""
    document = models.scorer().score(body.text)
    sentences = zip(document.sentences, models.marks(document.sentences), strict=True)
    return JSONResponse(
        {
            "sentences": [(s.start, s.end, s.cefr, marks) for s, marks in sentences],
            "panels": panels.readability(document) | {"brief": panels.brief(document)},
        }
    )


@router.post("/editor/quality")
def quality(body: TextRequest, models: Loaded) -> JSONResponse:
    """The panel that waits for a pause in typing."""
    panel = panels.quality(models.rater.rate(body.text), models.scorer().score(body.text))
    return JSONResponse({"panels": {"quality": panel}})
