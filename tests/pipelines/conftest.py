import pytest
from jobs import convert, corpus, put, record


@pytest.fixture(scope="session")
def many_chunks(tmp_path_factory):
    """A file whose long comments make several chunks of few words. Its output is in `clean`."""
    padded = corpus(documents=160).replace("# text", f"# note = {'x' * 100_000}\n# text")
    source = put(tmp_path_factory.mktemp("chunks") / "a.conllu", padded)
    assert convert(source, source.with_name("clean")) == 0
    assert record(source.with_name("clean"), "run")["chunks"] > 5
    return source
