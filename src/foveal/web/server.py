"""The web application, and running it on a loopback port."""

import os
import socket
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles

from foveal import __version__
from foveal.errors import InputError
from foveal.text.files import MAX_FILE_BYTES
from foveal.web import api, editor
from foveal.web.guard import Guard
from foveal.web.models import Models
from foveal.web.schemas import MAX_JSON_BYTES
from foveal.web.templating import STATIC


def create_app(model: str | Path = "default", device: str = "cpu") -> FastAPI:
    """The editor and the JSON API, with `model` loaded."""
    app = FastAPI(
        title="foveal",
        version=__version__,
        description=api.DESCRIPTION,
        docs_url=None,  # both viewers load their scripts from the network
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={InputError: _bad_input, RequestValidationError: _bad_request},
    )
    app.state.models = Models(model, device)
    app.include_router(api.router)
    app.include_router(editor.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.add_middleware(
        Guard, max_bytes=MAX_JSON_BYTES, max_bytes_by_path={"/api/read": MAX_FILE_BYTES}
    )
    return app


def listen(port: int) -> socket.socket:
    """A listening socket on 127.0.0.1. Port 0 takes any free port."""
    # asyncio turns Nagle's algorithm off only for a socket that names its protocol. With it on,
    # most answers wait 40 ms for a delayed acknowledgement.
    try:
        bound = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise InputError(f"cannot use port {port}: {cause}; choose another with --port") from None
    return socket.socket(bound.family, bound.type, socket.IPPROTO_TCP, bound.detach())


def create_server(app: FastAPI) -> uvicorn.Server:
    """A quiet server for `app`: it logs no requests, as they name the user's files."""
    return uvicorn.Server(
        uvicorn.Config(app, log_level="warning", access_log=False, proxy_headers=False, ws="none")
    )


async def _bad_input(request: Request, error: InputError) -> JSONResponse:
    return JSONResponse({"detail": str(error)}, 422)


async def _bad_request(request: Request, error: RequestValidationError) -> JSONResponse:
    """One line about the first fault. The default answer would repeat the whole text."""
    fault = error.errors()[0]
    if fault["type"] == "json_invalid" or fault["loc"] == ("body",):
        detail = "send a JSON object, with the header Content-Type: application/json"
    elif fault["type"] == "string_too_long":
        size, limit = len(fault["input"]), fault["ctx"]["max_length"]
        detail = f"{fault['loc'][-1]}: has {size:,} characters, over the limit of {limit:,}"
    else:
        detail = f"{fault['loc'][-1]}: {fault['msg']}"
    return JSONResponse({"detail": detail}, 422)
