import csv
import io
import json
import shutil
import subprocess
import sys

import numba
import pytest
from safetensors.numpy import load_file, save_file

import foveal
from foveal.errors import InputError
from foveal.parsing import Parser
from foveal.parsing.grammar import save_grammar

TEXT = "Dr. Vale didn't come. We ate\nthe cake."


def test_parse_prints_trees_and_words(cli):
    run = cli("parse", "-", stdin=TEXT.encode())
    lines = run.out.splitlines()
    assert lines[0] == str(foveal.parse("Dr. Vale didn't come.").tree)
    assert " ".join(lines[1].split()) == "word tag prefix surprisal syntactic lexical ambiguity"
    assert lines[4].split()[:2] == ["didn't", "VBD+RB"]


@pytest.mark.parametrize(
    ("options", "count"), [((), 8), (("--tokens",), 11), (("--tokenized",), 8)]
)
def test_csv_offsets_index_the_file(cli, options, count):
    run = cli("parse", "-", "--format", "csv", *options, stdin=TEXT.encode())
    rows = list(csv.DictReader(io.StringIO(run.out)))
    assert len(rows) == count
    assert all(TEXT[int(row["start"]) : int(row["end"])] == row["text"] for row in rows)


def test_lines_are_sentences_on_request(cli):
    run = cli("parse", "-", "--lines", "--format", "json", stdin=TEXT.encode())
    assert [json.loads(line)["text"] for line in run.out.splitlines()] == TEXT.split("\n")


def test_text_stays_text(cli):
    assert "\x1b" not in cli("parse", "-", stdin=b"A \x1b[31m dog ran.").out
    assert ",'=1+1," in cli("parse", "-", "--tokenized", "--format", "csv", stdin=b"=1+1").out


@pytest.mark.parametrize("options", [("--beam", "0"), ("--model", "nowhere"), ("missing.txt",)])
def test_bad_arguments_get_one_line(cli, options):
    run = cli("parse", "-", *options, stdin=b"Hi.")
    assert (run.code, len(run.err.splitlines())) == (2, 1)


def test_a_trained_grammar_parses_its_language(cli, tmp_path, toy_trees):
    treebank, out = tmp_path / "toy.mrg", tmp_path / "model"
    treebank.write_text("".join(f"{tree}\n" for tree in toy_trees * 20))
    run = cli("train", "parser", treebank, "--dev", treebank, "--epochs", 5, "-o", out)
    assert run.code == 0, run.err
    assert json.loads((out / "manifest.json").read_text())["dev"]["f1"] > 85
    run = cli("parse", "-", "--model", out, "--format", "brackets", stdin=b"dogs chase zorbs")
    assert run.out == "(ROOT (S (NP (N dogs)) (V chase) (NP (N zorbs))))\n"


def test_one_tree_of_one_word_is_enough(cli, tmp_path):
    (tmp_path / "one.mrg").write_text("(UH Hi)")
    assert cli("train", "parser", tmp_path / "one.mrg", "-o", tmp_path / "m").code == 0
    assert len(foveal.parse("Hi there, you.", tmp_path / "m").tokens) == 5


def test_training_overwrites_nothing_else(cli, tmp_path):
    (tmp_path / "one.mrg").write_text("(S (UH Hi))")
    run = cli("train", "parser", tmp_path / "one.mrg", "-o", tmp_path)
    assert (run.code, "not empty" in run.err) == (2, True)


def test_a_saved_grammar_is_the_same_and_a_damaged_one_is_refused(tmp_path, toy_grammar):
    save_grammar(toy_grammar, tmp_path / "a")
    saved, original = (Parser(m).parse("dogs fish") for m in (tmp_path / "a", toy_grammar))
    assert saved.surprisal == pytest.approx(original.surprisal, abs=0.01)
    for name in load_file(tmp_path / "a" / "weights.safetensors"):
        folder = shutil.copytree(tmp_path / "a", tmp_path / name)
        arrays = load_file(folder / "weights.safetensors")
        save_file(arrays | {name: arrays[name][:-1].copy()}, folder / "weights.safetensors")
        with pytest.raises(InputError, match="damaged"):
            Parser(folder)


def test_only_a_run_that_compiles_says_so(monkeypatch, caplog):
    foveal.parse("Fill the cache.")
    script = "import foveal; foveal.parse('Hi.')"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True).stderr == b""
    monkeypatch.setattr("foveal.parsing.parser.search", numba.njit(lambda *arguments: 0))
    Parser()
    assert caplog.text.count("compiling the parser") == 1
