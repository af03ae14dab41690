import subprocess
import sys

import pytest

HEAVY = {"numpy", "onnxruntime", "tokenizers", "polars", "numba", "matplotlib", "torch", "pandas"}


def modules_after(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stderr.split())


@pytest.mark.parametrize(
    "code", ["import foveal", "from foveal.cli.main import main; main(['--help'])"]
)
def test_starting_loads_no_heavy_library(code):
    assert not HEAVY & modules_after(code)


def test_version(cli):
    import foveal

    assert cli("--version").out == f"foveal {foveal.__version__}\n"
