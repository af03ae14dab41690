"""The documented JSON API. Each answer is the library's result, as `to_dict` gives it."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, JSONResponse, Response

from foveal.errors import InputError
from foveal.readability.comparison import compare_documents
from foveal.readability.vocabulary import word_list
from foveal.text.files import prose_of
from foveal.web import schemas
from foveal.web.models import Loaded
from foveal.web.report import report_html
from foveal.web.unwrapping import unwrap

DESCRIPTION = "How hard and how well written an English text is. Offsets count Unicode code points."

_REFUSALS = {
    403: "The Host or Origin header is not this computer's.",
    413: "The request is too large.",
    422: "The request, or the text or file in it, cannot be used.",
}
_FILE_BODY: dict[str, Any] = {
    "required": True,
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}
_PAGE: dict[str, Any] = {"content": {"text/html": {"schema": {"type": "string"}}}}

router = APIRouter(
    prefix="/api",
    responses={
        status: {"model": schemas.Refusal, "description": why} for status, why in _REFUSALS.items()
    },
)


@router.post("/score", response_model=schemas.Document)
def score(body: schemas.ScoreRequest, models: Loaded) -> JSONResponse:
    """The level and reading time of a text, of its sentences and of its words."""
    return JSONResponse(models.scorer(body.model).score(body.text).to_dict())


@router.post("/rate", response_model=schemas.Rating)
def rate(body: schemas.TextRequest, models: Loaded) -> JSONResponse:
    """Organization, coherence and cohesion, and the weakest links between sentences."""
    return JSONResponse(models.rater.rate(body.text).to_dict())


@router.post("/compare", response_model=schemas.Comparison)
def compare(body: schemas.CompareRequest, models: Loaded) -> JSONResponse:
    """Which of two texts is harder, and the sentences in which they differ."""
    scorer = models.scorer(body.model)
    first, second = scorer.score_many([body.first, body.second])
    return JSONResponse(compare_documents(first, second, scorer.scales).to_dict())


@router.post("/words", response_model=schemas.WordList)
def words(body: schemas.WordListRequest, models: Loaded) -> JSONResponse:
    """The words that learners at a level are unlikely to know, the hardest first."""
    document = models.scorer(body.model).score(body.text)
    entries = [
        {
            "word": entry.word,
            "cefr": entry.cefr,
            "uses": [{"text": use.text, "start": use.start, "end": use.end} for use in entry.uses],
        }
        for entry in word_list(document, body.level)
    ]
    return JSONResponse({"words": entries, "unscored": document.unscored})


@router.post("/read", openapi_extra={"requestBody": _FILE_BODY})
async def read(
    request: Request,
    name: Annotated[str, Query(description="The file's name. Its ending picks the format.")],
    join_lines: Annotated[bool, Query(description="Join hard-wrapped lines.")] = False,
) -> schemas.Prose:
    """The prose of a text, Markdown, reStructuredText, HTML, Word or PDF file, sent as the body."""
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InputError("send the file's bytes as the body (curl --data-binary), not as a form")
    prose = await run_in_threadpool(prose_of, await request.body(), name)
    if len(prose.text) > schemas.MAX_CHARACTERS:
        raise InputError(
            f"{name}: has {len(prose.text):,} characters, over this server's limit of "
            f"{schemas.MAX_CHARACTERS:,}; split it, or use foveal report"
        )
    text = await run_in_threadpool(unwrap, prose.text) if join_lines else prose.text
    return schemas.Prose(text=text, unread=prose.unread)


@router.post("/report", response_class=Response, responses={200: _PAGE})
def report(body: schemas.ReportRequest, models: Loaded) -> HTMLResponse:
    """The self-contained page that `foveal report` writes."""
    document, rating = models.scorer(body.model).score(body.text), models.rater.rate(body.text)
    return HTMLResponse(report_html(document, rating, body.title, body.target, body.reader))
