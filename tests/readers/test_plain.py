import pytest

from protestwire.readers.base import LONGEST_TEXT, UnreadableFileError
from tests.readers.loading import fields, load

TEXT = "About 300 dockers blocked the port on Monday, a union said.\n\nPolice made no arrests."
WRAPPED = TEXT.replace("on Monday", "on\nMonday")


@pytest.mark.parametrize(
    ("content", "title", "source", "day"),
    [
        (TEXT, None, None, None),
        (WRAPPED, None, None, None),
        (TEXT.replace("port", "port\x00"), None, None, None),
        (
            f"\ufeff\nDockers strike\n\n{WRAPPED}\n".replace("\n", "\r\n"),
            "Dockers strike",
            None,
            None,
        ),
        (
            f"Strike\n======\nBy Pat Example\nWednesday, April 7, 2021\n\n{TEXT}",
            "Strike",
            None,
            "07",
        ),
        (f"Strike\n2021-04-07T01:30:00+05:30\n{TEXT}", "Strike", None, "07"),
        (
            f"TITLE: Strike\nAuthor: Pat\nDate: 7 April 2021\nSource: TN\n\n{TEXT}",
            "Strike",
            "TN",
            "07",
        ),
        (
            f"Headline: Strike\nURL: https://tn.example/1\nText: {TEXT}",
            "Strike",
            "tn.example",
            None,
        ),
    ],
)
def test_fields_above_the_body(tmp_path, content, title, source, day):
    loaded = load(tmp_path / "a.txt", content)
    assert list(map(fields, loaded.articles)) == [(title, source, day and f"2021-04-{day}", TEXT)]
    assert not loaded.notices


@pytest.mark.parametrize("name", ["a.txt", "story", "2021.04.07 strike"])
@pytest.mark.parametrize(
    "text",
    [
        "Dockers struck today.",
        "About 300 dockers blocked the port of Tessel on Monday",
        "PUNE: Nurses staged a sit-in here on Monday.\n\nThey left at noon.",
        "On 7 April 2021 they struck.\n\nThey left at noon.",
        '"We stay," one said; pay fell 3.5% (to $1,200) in 2020.',
        "Докеры перекрыли порт в понедельник.",
        "码头工人周一封锁了港口。",
        "मज़दूरों ने सोमवार को बंदरगाह बंद किया।",
        "أغلق العمال الميناء يوم الاثنين.",
        "คนงานท่าเรือปิดท่าเรือเมื่อวันจันทร์",
    ],
)
def test_prose_is_kept_whole(tmp_path, name, text):
    assert load(tmp_path / name, text).texts == [text]


NOT_NEWS = {
    "script": "import os\n\n# Count our files.\nfor a in os.listdir():\n    print(a)\n",
    "code.txt": "/* Adds up. */\nint main(void) {\n  return total(1, 2);\n}\n",
    "log.txt": "2021-04-07 10:00:01 INFO The crawler has started its work.\n" * 5,
    "syslog": "Apr  7 10:00:01 host cron: The daily job has started.\n" * 5,
    "links.txt": "https://a.example/one\nhttps://a.example/two\nhttps://a.example/three\n",
    "words.txt": "strike\nmarch\nrally\nriot\n",
    "rows.txt": "1,Tessel,Dockers struck on Monday.\n2,Marenth,Nurses marched today.\n",
    "binary": bytes(range(256)) * 4,
    "paper": f"%!PS-Adobe-3.0\n{TEXT}",
    "letter.txt": "{\\rtf1 " + TEXT + "}",
    "other.txt": f"<memo>{TEXT * 9}</memo>",
    "README.txt": TEXT,
    "LICENSE": TEXT,
    "about.md": TEXT,
    "terms.txt": "Permission is hereby granted to anybody who asks.",
    "about.txt": "# Data\n\nWe scraped it.\n\n## Use\n\nAsk us first.\n",
}


@pytest.mark.parametrize("name", NOT_NEWS)
def test_other_text_is_in_no_known_format(tmp_path, name):
    with pytest.raises(UnreadableFileError, match=r"no format|no articles"):
        load(tmp_path / name, NOT_NEWS[name])


@pytest.mark.parametrize(
    "part", [f"Title: Strike\n\n{TEXT}\n\n", f"{TEXT}\n----------\n", f"7 April 2021\n{TEXT}\n\n"]
)
def test_many_articles_in_one_file_get_a_warning(tmp_path, part):
    assert "several articles" in load(tmp_path / "a.txt", part * 3).notices[0]


def test_another_encoding_is_read(tmp_path):
    content = "Café staff struck on Monday.".encode("cp1252")
    assert load(tmp_path / "a.txt", content).texts == ["Café staff struck on Monday."]


def test_a_text_past_the_limit_is_rejected(tmp_path):
    assert "longer than" in load(tmp_path / "a.txt", TEXT * (LONGEST_TEXT // 50)).reasons[0]
