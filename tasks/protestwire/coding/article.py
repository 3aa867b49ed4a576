"""An article as the coder is given it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date

from protestwire.schema.coded import Span
from protestwire.schema.outlets import Outlet


@dataclass(frozen=True)
class EventArticle:
    article_id: str
    title: str | None
    source: str | None
    url: str | None
    published_on: date | None
    sentences: Sequence[str]
    language: str | None
    outlet: Outlet | None = None
    # People's labels of sentences, which overrule the coder.
    is_event: Mapping[int, bool] = field(default_factory=dict)
    # The sentence model's event sentences, which the coder reads for certain.
    flagged: Sequence[int] = ()

    def text_of(self, span: Span) -> str:
        whole = self.sentences[span.sentence] if span.sentence >= 0 else self.title or ""
        return whole[span.start : span.end]
