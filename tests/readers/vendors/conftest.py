from types import SimpleNamespace

import pytest

from protestwire.readers.articles import read_articles
from protestwire.readers.base import Article, ReadOptions, Rejected


@pytest.fixture(scope="session")
def load(tmp_path_factory):
    """Reads a path, or content saved under a name that tells nothing."""
    folder = tmp_path_factory.mktemp("exports")

    def load(content, name="export", **options):
        path = content
        if isinstance(content, str | bytes):
            path = folder / name
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        notices = []
        records = list(read_articles(path, ReadOptions(**options), notices.append))
        articles = [record for record in records if isinstance(record, Article)]
        return SimpleNamespace(
            articles=articles,
            facts=[(a.title, a.source, str(a.published_on), a.text) for a in articles],
            rejected=[record for record in records if isinstance(record, Rejected)],
            notices=notices,
        )

    return load
