"""Paths, folders and standard input, as `read_text` and the commands take them."""

import io
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import foveal
from foveal.cli.inputs import read_input, read_inputs
from foveal.text.files import MAX_FILE_BYTES, find_documents


def test_a_folder_gives_its_documents_in_order(tmp_path):
    for name in ["b.md", "a/z.TXT", "c.png", ".git/d.txt", "~$e.docx"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(name)
    (tmp_path / "a" / "loop").symlink_to(tmp_path)
    assert list(find_documents(tmp_path)) == [tmp_path / "a/z.TXT", tmp_path / "b.md"]
    assert foveal.read_text(tmp_path) == "a/z.TXT\n\nb.md"


def test_each_bad_file_gets_one_line_and_the_others_go_on(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("binary.txt").write_bytes(b"\0\1\2")
    Path("long.txt").write_text("a " * 5_000_001)
    with Path("huge.pdf").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    Path("empty").mkdir()
    Path("good.txt").write_text("Owls hunt.")
    names = ["gone.txt", "binary.txt", "long.txt", "huge.pdf", "empty", "good.txt"]
    with pytest.raises(typer.Exit) as stop, read_inputs(map(Path, names)) as texts:
        read = list(texts)
    assert (read, stop.value.exit_code) == ([("good.txt", "Owls hunt.")], 2)
    causes = ["No such file", "binary", "limit of 10,000,000", "limit of 100 MB", "holds no"]
    for line, name, cause in zip(capsys.readouterr().err.splitlines(), names, causes, strict=False):
        assert line.startswith(f"foveal: {name}: ") and cause in line


@pytest.mark.parametrize("data", [b"Owls hunt.", b"<!DOCTYPE html><p>Owls hunt.<nav>Home"])
def test_standard_input(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert read_input(Path("-")) == ("-", "Owls hunt.")


def test_plain_text_loads_no_other_formats_library():
    code = f"import sys, foveal; foveal.read_text({__file__!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "foveal.text.files.plain" in loaded
    assert not {"markdown_it", "docutils", "mammoth", "pypdfium2", "numpy"} & set(loaded)
