import pytest

from foveal.batch import score_corpus


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """A table of five tasks, and the bytes that one plain run makes of it."""
    source = tmp_path_factory.mktemp("corpus") / "in.csv"
    texts = ["Owls hunt.", "", "Rain fell heavily.", "", ""]
    source.write_text("id,text\n" + "".join(f"{n:05},{texts[n % 5]}\n" for n in range(1100)))
    score_corpus(source, source.with_name("out.csv"))
    return source, source.with_name("out.csv").read_bytes()
