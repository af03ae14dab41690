"""Runs the examples of the README and the docs, a page at a time, in a folder of their own."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def runnable(block, folder):
    """The foveal commands of a shell block whose input is an example, or was made from one."""
    for line in block.replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True) or [""]
        inputs = [word for word in arguments[1:3] if (folder / word).exists()]
        if program in ("foveal", "./run") and inputs and not {"|", ">", "&"} & set(arguments):
            yield arguments


@each_page
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    blocks = re.findall(r"^```(\w+)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
    names = {"__name__": "__main__"}
    for language, block in blocks:
        if language == "python":
            exec(compile(block, page.name, "exec"), names)
        elif language == "sh":
            for arguments in runnable(block, tmp_path):
                run = cli(*arguments)
                assert run.code == 0 or (arguments[0], run.code) == ("check", 1), run.err


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"^```.*?^```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.M | re.S)
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
