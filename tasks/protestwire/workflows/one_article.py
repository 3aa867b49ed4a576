"""The steps of a run on one article, in memory."""

from dataclasses import dataclass, field

from protestwire import lang
from protestwire.coding.article import EventArticle
from protestwire.coding.extraction import extract
from protestwire.errors import ProtestwireError
from protestwire.events.lineage import new_event_id
from protestwire.events.merging import ReportGroup, facts_of, merge
from protestwire.models import saved
from protestwire.readers.articles import read_story
from protestwire.readers.base import Article, Rejected, Story
from protestwire.schema.fields import Facts
from protestwire.settings import Settings
from protestwire.stages.classify import loaded_model
from protestwire.stages.coders import loaded_coder
from protestwire.stages.registry import locate_in_home
from protestwire.text.furniture import story_sentences


@dataclass(frozen=True)
class ToldSpan:
    """The words that fill a role. The offsets are within `sentence`."""

    role: str
    text: str
    start: int
    end: int
    sentence: str = field(repr=False)


@dataclass(frozen=True)
class ToldEvent:
    event_id: str
    facts: Facts
    sentences: list[str]
    spans: list[ToldSpan]


def events_in(story: Story, model_name: str | None, settings: Settings) -> list[ToldEvent]:
    """Those that a new database would have after a run on this article alone."""
    if not (article := _to_code(_read(story), model_name, settings)):
        return []
    folder = locate_in_home(None, settings, saved.CODER)
    coder = loaded_coder(folder, saved.read_manifest(folder).version, settings)
    (reports,) = extract([article], coder)
    return [_told(group, article) for group in merge(reports) if group[0].facts.status == "new"]


def _told(group: ReportGroup, article: EventArticle) -> ToldEvent:
    positions = sorted({position for report in group for position in report.positions})
    spans = sorted({span for report in group for span in report.spans if span.sentence >= 0})
    return ToldEvent(
        new_event_id(group[0]),
        facts_of(group),
        [article.sentences[position] for position in positions],
        [
            ToldSpan(
                one.role, article.text_of(one), one.start, one.end, article.sentences[one.sentence]
            )
            for one in spans
        ],
    )


def _read(story: Story) -> Article:
    article = read_story(story)
    if isinstance(article, Rejected):
        raise ProtestwireError(f"The article cannot be read: {article.reason}.")
    if story.date and not article.published_on:
        raise ProtestwireError(f"{story.date[:40]} is not one sure day. Write it as 2021-04-25.")
    return article


def _to_code(article: Article, model_name: str | None, settings: Settings) -> EventArticle | None:
    """None if it has no event sentence."""
    folder = locate_in_home(model_name, settings)
    manifest = saved.read_manifest(folder)
    # An empty list would pass for an article without events.
    if article.language not in manifest.languages:
        raise ProtestwireError(
            f"The article's language is {article.language or 'unknown'}, and the model "
            f"{manifest.name} knows only {', '.join(manifest.languages)}."
        )
    (spans,) = story_sentences([article.text], lang.get(article.language))
    sentences = [article.text[start:end] for start, end in spans]
    model = loaded_model(folder, manifest.version, settings)
    answers = model.predict(sentences, [article.article_id] * len(sentences))
    if not (flagged := [at for at, answer in enumerate(answers) if answer.is_event]):
        return None
    return EventArticle(
        article_id=article.article_id,
        title=article.title,
        source=article.source,
        url=article.url,
        published_on=article.published_on,
        sentences=sentences,
        language=article.language,
        flagged=flagged,
    )
