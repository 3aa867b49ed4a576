"""Words, training targets and decoding, which need no trained weights."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from protestwire.models.coder.augmenting import Augmenter
from protestwire.models.coder.decoding import decode
from protestwire.models.coder.examples import Example, targets_of
from protestwire.models.coder.head import LABELS
from protestwire.models.coder.words import CASELESS, TITLE, read_sentences
from protestwire.schema.coded import CodedEvent, CodedPlace, CodedText, Span


def text_of(*told):
    """Each item is a sentence, and the town of each event that it tells of."""
    events = {}
    for position, (sentence, *towns) in enumerate(told):
        for town in towns:
            sentences, spans = events.setdefault(town, ([], []))
            sentences.append(position)
            if (start := sentence.find(town)) >= 0:
                spans.append(Span(position, start, start + len(town), "where"))
    coded = (
        CodedEvent(
            "demonstration",
            sentences=tuple(sentences),
            places=(CodedPlace("FR", town, "city"),),
            spans=tuple(spans),
        )
        for town, (sentences, spans) in events.items()
    )
    return CodedText("a", tuple(sentence for sentence, *_ in told), tuple(coded), title="A day")


def example_of(text):
    return Example(text, read_sentences(text.title, text.sentences), [])


def perfectly_decoded(example, is_event):
    targets = targets_of([example])
    answers = {name: np.where(values > 0, 9.0, -9.0) for name, values in targets.items()}
    for label in LABELS:
        answers[label] = targets["members"].T @ answers[label]
    mentions, words = len(answers["is_mention"]), len(answers["is_place"])
    answers |= {"weight": np.zeros(mentions), "state": np.ones((mentions, 2))}
    return decode(answers, np.ones((words, 3)), example.sentences, is_event)


def outline(events):
    return sorted((sorted(event.sentences), list(event.spans)) for event in events)


TWO_TOWNS = text_of(
    ("Nurses marched in Lyon, and farmers blocked Le Mans.", "Lyon", "Le Mans"),
    ("The minister said nothing.",),
    ("The farmers left at dusk.", "Le Mans"),
)


@given(st.none() | st.text(), st.lists(st.text()))
def test_each_word_is_what_its_offsets_say(title, sentences):
    for read in read_sentences(title, sentences):
        whole = title if read.position == TITLE else sentences[read.position]
        assert [whole[start:end] for start, end in read.offsets] == read.words


def test_text_in_one_case_says_nothing_by_its_case():
    for sentence in ("nurses marched in lyon", "NURSES MARCHED IN LYON"):
        assert set(read_sentences(None, [sentence])[0].shapes) == {CASELESS}


def test_what_is_taught_decodes_to_the_events_that_were_coded():
    example = example_of(TWO_TOWNS)
    found = perfectly_decoded(example, {})
    assert outline(found.events) == outline(TWO_TOWNS.events)
    assert {event.likeliest("kind") for event in found.events} == {"demonstration"}


def test_a_persons_label_overrules_the_network():
    example = example_of(TWO_TOWNS)
    found = perfectly_decoded(example, {0: False, 1: True})
    assert sorted(at for event in found.events for at in event.sentences) == [1, 2]


@given(st.integers(0, 1000))
def test_augmenting_loses_no_event_and_keeps_each_span_on_a_town(seed):
    towns = ["Lille", "Nantes", "Brest", "Dijon"]
    texts = [
        text_of((f"On Monday 300 marched in {town}.", town), ("It rained.",)) for town in towns
    ]
    examples = list(map(example_of, texts))
    marked = []
    for example in Augmenter(examples, seed).epoch(examples):
        found = perfectly_decoded(example, {})
        by_position = {sentence.position: sentence for sentence in example.sentences}
        for event in found.events:
            (span,) = event.spans
            sentence = by_position[span.sentence]
            marked.append(sentence.words[sentence.offsets.index((span.start, span.end))].title())
    assert len(marked) == len(towns)
    assert set(marked) <= set(towns)
