from dataclasses import dataclass, field

from protestwire.readers.articles import read_articles
from protestwire.readers.base import Article, CutShortError, ReadOptions


@dataclass
class Loaded:
    articles: list = field(default_factory=list)
    rejected: list = field(default_factory=list)
    notices: list = field(default_factory=list)
    is_cut_short: bool = False

    @property
    def texts(self):
        return [article.text for article in self.articles]

    @property
    def reasons(self):
        return [record.reason for record in self.rejected]


def load(path, content=None, **options):
    """What `read_articles` makes of a file, which is first written if content is given."""
    if content is not None:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    loaded = Loaded()
    try:
        for record in read_articles(path, ReadOptions(**options), loaded.notices.append):
            (loaded.articles if isinstance(record, Article) else loaded.rejected).append(record)
    except CutShortError:
        loaded.is_cut_short = True
    return loaded


def fields(article):
    day = article.published_on and article.published_on.isoformat()
    return article.title, article.source, day, article.text
