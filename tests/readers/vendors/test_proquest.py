import pytest

from protestwire.readers.base import UnreadableFileError

RULE = "_" * 60
BODY = ["NEW DELHI: Dockers blocked the port.", "Title: a banner's first word.", "They sang."]
TEXT = "\n".join(BODY)
FACTS = ("Dockers strike", "Harbour Post", "2024-09-20", "\n\n".join(BODY))
LINK = "https://library.example/login?url=https://www.proquest.com/docview/7001?accountid=1"
FOOTER = "Contact us at: http://about.proquest.com/\nDatabase copyright © 2025 ProQuest LLC."


def article(text=TEXT):
    return [
        "Dockers strike",
        "Author: Example, Pat",
        "Publication info: Harbour Post ; Pune [Pune]. 20 Sep 2024: A.1.",
        LINK,
        "Abstract: The port is shut.",
        f"Full text: {text}",
        "Subject: Strikes",
        "Location: India",
        "Title: Dockers strike:   [Final Edition]",
        "Publication title: Harbour Post; Pune",
        "Publication date: Sep 20, 2024",
        "Language of publication: English",
        "ProQuest document ID: 7001",
        "Last updated: 2025-01-05",
    ]


def export(*sections):
    return "".join(f"{RULE}\n\n" + "\n\n".join(blocks) + "\n\n" for blocks in [*sections, [FOOTER]])


def without(*labels):
    return [block for block in article() if not block.startswith(labels)]


@pytest.mark.parametrize(
    "content",
    [
        export(article(), article()),
        export(["Document 1 of 2", *article()], ["Document 2 of 2", *article()]),
        "\ufeff" + export(article(), article()).replace("\n", "\r\n"),
        export(article(), article()).removeprefix(RULE),
        export(
            ["Report Information from ProQuest\nMay 06 2025"],
            ["Table of contents", "1. Dockers strike"],
            article(),
            article(),
            ["Bibliography", "Citation style: APA 6th"],
        ),
        export(article("\n\n".join(BODY)), article(FACTS[3] + "\nCAPTION: Gates\nCredit: Pat")),
        export(without("Title:"), without("Publication title:", "Publication date:")),
    ],
    ids=["bare", "numbered", "windows", "no first rule", "cover", "spaced", "fewer fields"],
)
def test_every_delivery_gives_the_same_articles(load, content):
    result = load(content)
    assert result.facts == [FACTS, FACTS]
    assert {(a.source_article_id, a.url, a.language) for a in result.articles} == {
        ("7001", "https://www.proquest.com/docview/7001", "en")
    }
    assert result.notices == result.rejected == []


def test_a_rule_inside_the_text_does_not_end_it(load):
    text = f"Dockers left.\n{RULE}\nNurses stayed."
    assert [found.text for found in load(export(article(text))).articles] == [
        text.replace("\n", "\n\n")
    ]


@pytest.mark.parametrize("abstract", [without("Full text:"), article("Not available.")])
def test_an_abstract_is_rejected(load, abstract):
    result = load(export(abstract, article()))
    assert result.facts == [FACTS]
    assert [(bad.record, "no full text" in bad.reason) for bad in result.rejected] == [(1, True)]


def test_a_missing_article_and_a_missing_end_are_pointed_out(load):
    content = export(["Document 1 of 3", *article()], ["Document 2 of 3", *article()])
    result = load(content[: content.rindex("Subject:")])
    assert result.facts == [FACTS, FACTS]
    assert result.notices[0] == "it announces 3 articles but holds 2"
    assert "cut short" in result.notices[1]


def test_a_cover_alone_holds_no_articles(load):
    with pytest.raises(UnreadableFileError, match="holds no articles"):
        load(export(["Report Information from ProQuest"]))
