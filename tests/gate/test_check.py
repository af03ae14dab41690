import json
import re
import shlex
from pathlib import Path

import pytest

import foveal

EASY = "The cat sat on the mat. It was a big cat. We like to play with it."
HARD = (
    "Notwithstanding considerable methodological heterogeneity, epidemiological investigations "
    "consistently demonstrate associations between socioeconomic deprivation and morbidity."
)


@pytest.fixture(scope="module")
def limit():
    """A grade between those of the two texts."""
    return round(0.7 * foveal.score(EASY).grade + 0.3 * foveal.score(HARD).grade, 1)


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")

    return write


@pytest.fixture
def outcomes(cli, limit):
    """The exit code, and the status of each path."""

    def run(*arguments):
        done = cli("check", *arguments, "--max-grade", limit, "--format", "json")
        rows = map(json.loads, done.out.splitlines())
        return done.code, {Path(row["path"]).as_posix(): row["status"] for row in rows}

    return run


def test_every_format_gives_the_same_finding_at_its_own_place(cli, write, limit):
    write(
        {
            "a.txt": f"\n{HARD}",
            "a.md": f"---\na: b\n---\n> {HARD}",
            "a.rst": f".. note::\n\n   {HARD}",
            "a.html": f"<nav>Home</nav><p>{HARD}",
        }
    )
    done = cli("check", ".", "--max-grade", limit)
    found = dict(re.findall(r"^(\S+:\d+:\d+): (.*)", done.out, re.MULTILINE))
    assert done.code == 1
    assert list(found) == ["a.html:1:19", "a.md:4:3", "a.rst:3:4", "a.txt:2:1"]
    assert len(set(found.values())) == 1 and "Notwithstanding" in found["a.txt:2:1"]


def test_a_file_fails_on_its_level_and_not_on_one_sentence(cli, write):
    write({"a.md": f"{EASY} " * 12 + HARD})
    grade = round(foveal.score(foveal.read_text("a.md")).grade, 1)
    assert grade < foveal.score(HARD).grade
    assert cli("check", "a.md", "--max-grade", grade).code == 0
    failed = cli("check", "a.md", "--max-grade", grade - 0.1, "--format", "json")
    findings = json.loads(failed.out)["findings"]
    assert (failed.code, len(findings), findings[0]["text"]) == (1, 1, HARD)
    assert findings[0]["column"] == 12 * len(EASY) + 13


def test_a_cefr_limit(cli, write):
    write({"easy.txt": EASY, "hard.txt": HARD})
    assert cli("check", "easy.txt", "--max-cefr", "b1").code == 0
    assert "above the limit of B1" in cli("check", "hard.txt", "--max-cefr", "B1").out
    assert cli("check", "-", "--max-cefr", "B1", stdin=HARD.encode()).code == 1


def test_a_file_with_no_prose_passes_and_the_check_goes_on(cli, write, limit):
    write({"a.md": "## Setup\n\n```\nmake all\n```\n", "b.md": HARD})
    done = cli("check", "a.md", "b.md", "--max-grade", limit)
    assert done.code == 1 and "a.md" not in done.out
    assert "Passed (no prose): a.md" in done.err


def test_what_cannot_be_checked_is_an_error(write, outcomes):
    german = "Der Zug kommt heute leider später an."
    write({"d/a.txt": "\0", "d/b.odt": "", "d/c.md": german, "d/d.md": HARD, "e/a.py": ""})
    errors = dict.fromkeys(["d/a.txt", "d/b.odt", "d/c.md", "e", "gone.md"], "error")
    assert outcomes("d", "e", "gone.md") == (2, {**errors, "d/d.md": "failed"})


def test_gitignore_is_honoured_and_every_skip_is_named(cli, write, outcomes, limit):
    write({".git/HEAD": "", ".gitignore": "build/\n*.gen.md\n/top.md", "d/.gitignore": "!b.gen.md"})
    write(dict.fromkeys(["top.md", "d/build/a.md", "d/a.gen.md", "node_modules/a.md"], HARD))
    write(dict.fromkeys(["d/top.md", "d/b.gen.md", ".github/a.md"], EASY))
    inside = {"d/top.md": "passed", "d/b.gen.md": "passed"}
    inside |= {"d/build": "skipped", "d/a.gen.md": "skipped"}
    outside = {"top.md": "skipped", "node_modules": "skipped", ".github/a.md": "passed"}
    assert outcomes("d") == (0, inside)
    assert outcomes() == (0, inside | outside)
    assert "(in .gitignore): d/a.gen.md, d/build" in cli("check", "d", "--max-grade", limit).err
    assert outcomes("top.md", "d/build") == (1, {"top.md": "failed", "d/build/a.md": "failed"})


def test_a_folder_with_all_its_files_skipped_does_not_pass(write, outcomes):
    write({"d/.gitignore": "*.md", "d/a.md": HARD})
    assert outcomes("d") == (2, {"d/a.md": "skipped", "d": "error"})


def test_settings_come_from_pyproject_and_options_win(cli, write, limit, monkeypatch):
    write({"pyproject.toml": f'[tool.foveal]\nmax-grade = {limit}\nexclude = ["d/legal/"]'})
    write({"d/a.md": HARD, "d/legal/b.md": HARD, "d/pyproject.toml": "[project]"})
    monkeypatch.chdir("d")
    assert cli("check", "a.md").code == 1
    assert cli("check", "a.md", "--max-grade", 99).code == 0
    excluded = cli("check", "legal/b.md")
    assert excluded.code == 0 and "Skipped (excluded)" in excluded.err


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("", "no limit"),
        ("max-grad = 9", "unknown setting 'max-grad'"),
        ('max-grade = "9"', "must be a number"),
        ("max-grade = nan", "give a number"),
        ('max_cefr = "D1"', "one of A1"),
        ('max-grade = 9\nexclude = "a"', "must be a list"),
        ("max-grade =", "pyproject.toml: "),
    ],
)
def test_bad_settings_are_errors(cli, write, table, message):
    write({"pyproject.toml": f"[tool.foveal]\n{table}", "a.md": EASY})
    done = cli("check", "a.md")
    assert done.code == 2 and message in done.err


@pytest.mark.parametrize(
    ("name", "source", "status"),
    [
        ("a.md", f"<!-- foveal: ignore-file -->\n{HARD}", "skipped"),
        ("a.md", f"{EASY}\n\n<!-- foveal: off -- a quotation -->\n{HARD}\n\n{HARD}", "passed"),
        ("a.md", f"{EASY} <!-- foveal: off -->{HARD}<!-- foveal: on -->", "passed"),
        ("a.md", f"<!-- foveal: off -->\n{EASY}\n<!-- foveal: on -->\n{HARD}", "failed"),
        ("a.md", f"<!-- foveal: ignore-next -->\n{EASY}\n\n{HARD}", "failed"),
        ("a.md", f"```\n<!-- foveal: off -->\n```\n`<!-- foveal: off -->`\n\n{HARD}", "failed"),
        ("a.md", f"<!-- foveal: of -->\n{EASY}", "error"),
        ("a.md", f"<!-- foveal checks this -->\n{EASY}", "passed"),
        ("a.rst", f"{EASY}\n\n.. foveal: ignore-next\n\n{HARD}\n\n{EASY}", "passed"),
        ("a.html", f"<!-- foveal: off --><main>{HARD}<!-- foveal: on --><p>{EASY}", "passed"),
    ],
    ids=range(10),
)
def test_ignore_comments(write, outcomes, name, source, status):
    write({name: source})
    assert outcomes(name)[1] == {name: status}


def test_text_stays_text_in_annotations_and_terminals(cli, write, limit):
    write({"::a,b%.txt": HARD.replace("considerable", "\x1b[2J %0A::stop ##[error]")})
    (line,) = cli("check", "--max-grade", limit, "--format", "github").out.splitlines()
    assert line.startswith("::error file=./%3A%3Aa%2Cb%25.txt,line=1,col=1,endColumn=")
    assert "%250A" in line
    for out in (line, cli("check", "--max-grade", limit).out):
        assert "\x1b" not in out and "##[" not in out and not re.search("^::a", out, re.MULTILINE)


def test_the_pre_commit_hook_runs_the_check_on_every_format(cli, write, limit):
    yaml = pytest.importorskip("yaml")
    (hook,) = yaml.safe_load((Path(__file__).parents[2] / ".pre-commit-hooks.yaml").read_text())
    for suffix in ["txt", "MD", "rst", "html", "docx", "pdf"]:
        assert re.search(hook["files"], f"docs/a.{suffix}")
    write({"a.md": HARD})
    assert cli(*shlex.split(hook["entry"])[1:], f"--max-grade={limit}", "a.md").code == 1
