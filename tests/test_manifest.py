"""A damaged or newer folder is refused, whatever kind of model it holds."""

import json
import shutil

import pytest

from foveal.manifest import MANIFEST, SHIPPED, write_manifest

COMMANDS = {"fast": "score", "quality": "rate", "parser": "parse"}
DAMAGE = {
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-10]),
    "zeroed": lambda file: file.write_bytes(file.read_bytes()[:-1000] + bytes(1000)),
    "missing": lambda file: file.unlink(),
}


@pytest.fixture(params=COMMANDS)
def folder(request, tmp_path):
    """A copy of a shipped model, with its manifest written as training writes it."""
    folder = shutil.copytree(SHIPPED / request.param, tmp_path / request.param)
    write_manifest(folder, **json.loads((folder / MANIFEST).read_bytes()))
    return folder


@pytest.fixture
def refusal(cli, folder):
    def run():
        done = cli(COMMANDS[folder.name], "-", "--model", folder, stdin=b"Owls hunt mice.")
        assert (done.code, done.out, done.err.count("\n")) == (2, "", 1)
        return done.err

    return run


@pytest.mark.parametrize("damage", DAMAGE)
def test_damaged_weights_are_named(folder, refusal, damage):
    file = max(folder.glob("*.safetensors"))
    DAMAGE[damage](file)
    assert f"is damaged ({file.name} " in refusal()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "upgrade foveal"),
        ({"format_version": "one"}, "damaged"),
        ({"kind": "lexicon"}, "holds a lexicon model"),
        ({"checksums": []}, "damaged"),
    ],
)
def test_other_manifests_are_refused(folder, refusal, change, message):
    manifest = folder / MANIFEST
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | change))
    assert message in refusal()
