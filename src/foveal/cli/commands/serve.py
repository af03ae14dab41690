"""`foveal serve`: the live editor and the JSON API."""

import sys
from typing import Annotated

import typer

from foveal.cli.app import app
from foveal.cli.options import Device, Model


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8642,
    model: Model = "default",
    browser: Annotated[
        bool, typer.Option(help="Open the editor in a browser, when run from a terminal.")
    ] = True,
    device: Device = "cpu",
) -> None:
    """Open the live editor and the JSON API, for this computer only."""
    import contextlib
    import gc
    import threading
    import webbrowser

    from foveal.web.server import create_app, create_server, listen

    with listen(port) as listener, contextlib.suppress(KeyboardInterrupt):
        server = create_server(create_app(model, device))
        gc.freeze()  # or the collector walks the libraries and the lexicon on each keystroke
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"The editor is at {url} (Ctrl+C stops it)", flush=True)
        if browser and sys.stdout.isatty():
            # Some launchers return only when the browser closes.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        server.run([listener])
