"""Runs the examples of the README and the docs, a page at a time, in a folder of their own.

A command that needs the user's own data or a cluster has only its options checked.
"""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from foveal.gate.settings import load_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Shell:
    """Takes the lines of shell blocks. A line that it does not know fails the test."""

    def __init__(self, cli, stack):
        self.cli, self.stack, self.port = cli, stack, None

    def __call__(self, line):
        match shlex.split(line, comments=True):
            case [] | ["./run", "test"] | ["pip", "install", *_]:
                pass  # .ci/run installs and tests
            case ["python", script, *options]:
                source = (ROOT / script).read_text("utf-8")
                assert all(f'"{flag}"' in source for flag in options if flag.startswith("--"))
            case ["foveal", "serve", *options]:
                self.serve([option for option in options if option != "&"])
            case ["curl", *arguments]:
                local = [word.replace(":8642/", f":{self.port}/") for word in arguments]
                assert self.port and local != arguments
                if shutil.which("curl"):
                    subprocess.run(["curl", "--fail", "--noproxy", "*", *local], check=True)
            case ["foveal" | "./run", *arguments, ">", _] | ["foveal" | "./run", *arguments]:
                self.foveal(arguments)
            case _:
                pytest.fail(f"no test runs: {line}")

    def foveal(self, arguments):
        has_input = any(w.startswith("examples/") or Path(w).exists() for w in arguments[1:3])
        run = self.cli(*arguments, *([] if has_input and "--ray" not in arguments else ["--help"]))
        assert run.code == 0 or (arguments[0], run.code) == ("check", 1), run.err

    def serve(self, options):
        command = [sys.executable, "-m", "foveal", "serve", *options, "--port", "0"]
        server = self.stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
        self.stack.callback(server.terminate)
        self.port = int(re.search(rb":(\d+)/", server.stdout.readline())[1])


@each_page
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    names = {"__name__": "__main__"}
    with ExitStack() as stack:
        shell = Shell(cli, stack)
        for language, block in blocks:
            if language == "python":
                exec(compile(block, page.name, "exec"), names)
            elif language == "toml":
                Path("settings.toml").write_text(block, "utf-8")
                load_settings([], Path("settings.toml"))
            elif language == "yaml":
                for line in re.findall(r"run: (.*)", block):
                    shell(line)
            elif language == "sh" or block.startswith("foveal "):
                for line in block.replace("\\\n", " ").splitlines():
                    shell(line)


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
