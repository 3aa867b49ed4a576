"""What people checked stays, in the words of the articles that stay."""

import re
from collections.abc import Callable, Mapping

from protestwire.store.database import Cursor, NamedRow
from protestwire.store.forgetting import quotes
from protestwire.text.copies import positions_of, words_of

_LABELS = "|".join(field.label.lower() for field in quotes.LISTS)
# As `correcting` describes a change.
_QUOTING_CHANGE = re.compile(
    rf"(the (?:{_LABELS})) from .*?(?=; the (?:{_LABELS}) from |\. It then matched, |\Z)", re.DOTALL
)


def reword(cursor: Cursor, before: Mapping[int, str]) -> None:
    """`before` are the texts behind each check, from before the articles were erased."""
    quotes.blank_the_gone(cursor)
    for pin in quotes.pins(cursor):
        moved = _in_own_sentences(pin) if pin["is_borrowed"] else {}
        text = "\n".join([pin["own_text"], *(pin | moved)["sentence_texts"]])
        quotes.update(cursor, "pinned_reports", pin, moved | _report_within(pin, text))
    for report in quotes.reports(cursor):
        quotes.update(cursor, "event_reports", report, _report_within(report, report["own_text"]))
    quotes.pin_what_remains(cursor)

    after = quotes.texts_behind_checks(cursor)
    for check in quotes.checks(cursor):
        number = check["check_id"]
        quotes.update(cursor, "event_checks", check, _checked(check, before[number], after[number]))
    for correction in quotes.corrections(cursor):
        description = _QUOTING_CHANGE.sub(r"\1", correction["description"])
        quotes.update(cursor, "event_corrections", correction, {"description": description})
    quotes.trim_events(cursor)
    for told in quotes.told_events(cursor):
        quotes.update(cursor, "article_check_events", told, _within(told, told["quote"]))


def _in_own_sentences(pin: NamedRow) -> NamedRow:
    """A reprint may have edited the sentences that were seen, or cut them."""
    own = pin["own_sentences"]
    held: dict[int, str] = {}
    for at, text in zip(pin["positions"], pin["sentence_texts"], strict=True):
        if own:
            held |= {position: own[position] for position in positions_of(text, own)}
        elif text in pin["own_text"]:
            held[at] = text
    positions = sorted(held)
    moved = {"positions": positions, "sentence_texts": [held[at] for at in positions]}
    return {} if moved == {name: pin[name] for name in moved} else moved | {"spans": "[]"}


def _report_within(report: NamedRow, text: str) -> NamedRow:
    lowered = text.lower()
    return _within(report, text) | {"words": [stem for stem in report["words"] if stem in lowered]}


def _within(row: NamedRow, text: str) -> NamedRow:
    has = _finder(text)
    return _facts(row, lambda name, phrase: has(phrase))


def _checked(check: NamedRow, before: str, after: str) -> NamedRow:
    """What a person typed stays, unless it was a quotation."""
    had, has = _finder(before), _finder(after)
    typed = [name.replace("size", "size_text") for name in check["corrected_fields"]]
    return _facts(check, lambda name, phrase: has(phrase) or (name in typed and not had(phrase)))


def _facts(row: NamedRow, stays: Callable[[str, str], bool]) -> NamedRow:
    def is_lost(name: str) -> bool:
        return row[name] is not None and not stays(name, row[name])

    lists = (field.name for field in quotes.LISTS)
    lost = [*filter(is_lost, quotes.PHRASES), *(quotes.SIZE if is_lost("size_text") else ())]
    kept = {name: [phrase for phrase in row[name] if stays(name, phrase)] for name in lists}
    return kept | dict.fromkeys(lost)


def _finder(text: str) -> Callable[[str], bool]:
    """Whether the text has a phrase, whatever its case and punctuation."""
    words = f" {' '.join(words_of(text))} "
    return lambda phrase: f" {' '.join(words_of(phrase))} " in words
