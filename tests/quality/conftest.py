from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def prose():
    """Well-formed texts of six genres, by name."""
    files = sorted((Path(__file__).parent / "prose").glob("*.txt"))
    return {file.stem: file.read_text(encoding="utf-8") for file in files}
