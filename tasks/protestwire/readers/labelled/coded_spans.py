"""Finding in a text's sentences what a coded event points to, by position or by its words."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from protestwire.readers.labelled.coded_fields import CodedFields
from protestwire.schema.categories import ROLES
from protestwire.schema.coded import Span
from protestwire.text.cleaning import clean_line, clean_title


def read_positions(event: CodedFields, sentences: Sequence[str]) -> tuple[int, ...]:
    positions: set[int] = set()
    for item in event.listed("sentences") or ():
        written = clean_line(str(item))
        if re.fullmatch(r"-?[\d.]+", written) or not isinstance(item, str):
            position = re.fullmatch(r"(\d{1,9})(\.0)?", written)
            if not position or int(position[1]) >= len(sentences):
                raise event.wrong("sentences", f"positions from 0 to {len(sentences) - 1}", item)
            positions.add(int(position[1]))
        else:
            positions.update(_quoted(event, written, sentences))
    return tuple(sorted(positions))


def _quoted(event: CodedFields, quote: str, sentences: Sequence[str]) -> list[int]:
    """A person's sentence may be several of ours."""
    if found := next(_occurrences(quote, sentences, range(len(sentences))), None):
        return [found[0]]
    within = [n for n, sentence in enumerate(sentences) if clean_line(sentence) in quote]
    if not within:
        raise event.wrong("sentences", "positions, or words of the text", quote)
    return within


def read_span(span: CodedFields, sentences: Sequence[str], own: Sequence[int], raw: str) -> Span:
    """`own` are the event's sentences. Offsets without a sentence are within `raw`."""
    if not (role := span.one_of("role", ROLES)):
        raise span.wrong("role", f"one of {', '.join(ROLES)}")
    position, start, end = (span.count(name) for name in ("sentence", "start", "end"))
    # Sentences that the file gives are as written. Those of a `text` are cleaned.
    clean = clean_title if raw else clean_line
    everywhere = range(len(sentences))
    if position is not None and position not in everywhere:
        raise span.wrong("sentence", f"a position from 0 to {len(sentences) - 1}")
    if start is None or end is None:
        words, skipped = clean(str(span["text"] or "")), 0
        searched = [*own, *everywhere] if position is None else [position]
    else:
        whole = raw if position is None else sentences[position]
        if not whole[start:end].strip() or end > len(whole):
            raise span.wrong("end", "after its `start`, and within its `sentence` or the `text`")
        if position is not None:
            return Span(position, start, end, role)
        # Cleaning moves the offsets, but leaves the words in their order.
        words, searched = clean(whole[start:end]), list(everywhere)
        skipped = len(list(_occurrences(words, [clean(whole[:start])], [0])))
    found = next(islice(_occurrences(words, sentences, searched), skipped, None), None)
    if not found:
        raise span.wrong("text", "whole words of one sentence", words or None)
    return Span(*found, role)


def _occurrences(
    words: str, sentences: Sequence[str], positions: Sequence[int]
) -> Iterator[tuple[int, int, int]]:
    if not words:
        return
    phrase = r"\s+".join(map(re.escape, words.split()))
    pattern = re.compile(rf"(?<!\w){phrase}(?!\w)", re.IGNORECASE)
    for position in positions:
        yield from ((position, *match.span()) for match in pattern.finditer(sentences[position]))
