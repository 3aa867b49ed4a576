"""What papers do to wire copy, and how different stories come to look alike."""

import random
import re
from collections.abc import Callable

NOTICES = """\
Copyright 2021 Tessel Media Group. All rights reserved.
Sign up for our morning newsletter and get the headlines in your inbox.
The Marenth Courier has been owned by the same family since it was founded above a bakery in 1887.
Independent reporting costs money, and a gift of any size helps to keep it free for everyone.
Letters should run to no more than three hundred words and carry a name and a daytime number.
Opinions expressed by contributors are their own and do not reflect those of the publisher.
We abide by the code of the Press Council, which hears complaints that we cannot settle.
Home delivery is available in the city and eleven nearby towns from Monday to Saturday.
Nothing here is financial, legal or medical advice, and past returns are no guide to future ones.
Have you seen something that we should look into? Our desk answers the telephone day and night.
Comments are moderated, and those that are abusive or off the subject will be removed.
Photographs can be ordered as prints or framed from the front office in Harbour Street.
The company also runs two radio stations, a printing works and a yearly book festival.
Some links earn a small commission, which has no bearing on what gets covered.
Members enjoy puzzles, recipes, early tickets to live events and fewer advertisements.
Errors of fact are put right as soon as possible and noted at the foot of the page.""".splitlines()
CREDITS = "LONDON (Reuters) - ", "MARENTH, March 9 (AFP) — ", "By Pat Example\n\n", "TESSEL: "


def sentences(text: str) -> list[str]:
    return re.split(r"(?<=[a-z]{2}[.!?])\s+(?=[A-Z\"“])|\s*\n\s*", text.strip())


def paragraphs(text: str) -> list[str]:
    found = re.split(r"\s*\n\s*", text.strip())
    return found if len(found) > 2 else sentences(text)


class Editor:
    def __init__(self, chance: random.Random, spare_texts: list[str]) -> None:
        self.chance = chance
        self.spare_texts = spare_texts
        self.vocabulary = re.findall(r"[A-Za-z]+", " ".join(spare_texts))

    def boilerplate(self) -> str:
        chosen = self.chance.sample(NOTICES, self.chance.randint(2, len(NOTICES)))
        return self.chance.choice([" ", "\n\n"]).join(chosen)

    def headline(self, text: str) -> str:
        words = re.findall(r"\w{4,}", text)[:40]
        return f"{' '.join(self.chance.sample(words, 6)).capitalize()}\n\n{text}"

    def credit(self, text: str) -> str:
        return f"{self.chance.choice(CREDITS)}{text}\n\n(Reporting by Sam Sample)"

    def reword(self, text: str, share: float = 0.05) -> str:
        def changed(word: re.Match[str]) -> str:
            return self.chance.choice(self.vocabulary) if self.chance.random() < share else word[0]

        return re.sub(r"\w+", changed, text)

    def drop(self, text: str) -> str:
        found = sentences(text)
        dropped = self.chance.sample(range(len(found)), max(1, len(found) // 5))
        return "\n\n".join(s for n, s in enumerate(found) if n not in dropped) or text

    def add(self, text: str) -> str:
        found = paragraphs(text)
        for _ in range(self.chance.randint(1, 2)):
            added = self.chance.choice(sentences(self.chance.choice(self.spare_texts)))
            found.insert(self.chance.randint(0, len(found)), added)
        return "\n\n".join(found)

    def cut(self, text: str) -> str:
        found = paragraphs(text)
        return "\n\n".join(found[: round(len(found) * self.chance.uniform(0.5, 0.85))] or found)

    def reorder(self, text: str) -> str:
        found = paragraphs(text)
        return "\n\n".join(self.chance.sample(found, len(found)))

    def restyle(self, text: str) -> str:
        return " ".join(text.translate(str.maketrans("\"“”'’", "’‘’’'")).split())

    def footer(self, text: str) -> str:
        return f"{text}\n\n{self.boilerplate()}"

    def several(self, text: str) -> str:
        edits = [self.reword, self.drop, self.add, self.cut, self.credit, self.footer]
        for index in sorted(self.chance.sample(range(len(edits)), 3)):
            text = edits[index](text)
        return text

    def wrap(self, layout: str, *texts: str) -> list[str]:
        """The openings of different stories, in one layout."""
        parts = {"head": self.boilerplate(), "foot": self.boilerplate()}
        if "news" in layout:
            parts["news"] = "\n\n".join(sentences(self.spare_texts.pop())[:8])
        length = self.chance.randint(1, 5)
        openings = (" ".join([s for s in sentences(t) if len(s) > 40][:length]) for t in texts)
        return [layout.format(story=opening, **parts) for opening in openings]

    def refill(self, text: str, pattern: str) -> list[str]:
        """A short report, and the same with every number or name replaced."""
        report = " ".join(sentences(text)[: self.chance.randint(1, 5)])
        report = f"In Marenth, 40 to 50 people heard that {report}"

        def other(fact: re.Match[str]) -> str:
            return str(int(fact[0]) + 3) if fact[0].isdigit() else fact[0][::-1].capitalize()

        return [report, re.sub(pattern, other, report)]


EDITS: dict[str, Callable[[Editor, str], str]] = {
    "headline in the text": Editor.headline,
    "dateline and credit": Editor.credit,
    "5% of words changed": Editor.reword,
    "10% of words changed": lambda editor, text: editor.reword(text, 0.1),
    "a fifth of sentences dropped": Editor.drop,
    "sentences added": Editor.add,
    "up to half cut": Editor.cut,
    "paragraphs shuffled": Editor.reorder,
    "quote style and spacing": Editor.restyle,
    "own footer": Editor.footer,
    "three edits at once": Editor.several,
}

LOOKALIKES: dict[str, Callable[[Editor, str, str], list[str]]] = {
    "shared footer": lambda editor, a, b: editor.wrap("{story}\n\n{foot}", a, b),
    "shared header": lambda editor, a, b: editor.wrap("{head}\n\n{story}", a, b),
    "shared header and footer": lambda editor, a, b: editor.wrap("{head}\n{story}\n{foot}", a, b),
    "another story as footer": lambda editor, a, b: editor.wrap("{story}\n\n{news}", a, b),
    "another story as header": lambda editor, a, b: editor.wrap("{news}\n\n{story}", a, b),
    "other numbers": lambda editor, a, _: editor.refill(a, r"[0-9]+"),
    "other names": lambda editor, a, _: editor.refill(a, r"(?<=\w )[A-Z][a-z]+"),
}
