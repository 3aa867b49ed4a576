import pytest

from protestwire.readers.base import UnreadableFileError

BODY = ["The union’s dockers blocked the port.", "IN THE rain, they sang.", "Police looked on."]
FACTS = ("Dockers strike", "Harbour Post", "2021-03-07", "\n\n".join(BODY))
IDS = ["HARB000020210307eh3700001", "HARB000020210307eh3700002"]
PICTURE = r"{\*\shppict{\pict\pngblip " + "89504E47" * 40 + "}}"
SUMMARY = r"Search Summary\par Text\cell dockers\cell\row Results Found\cell 1,342\cell\row "


def codes(own_id, written="7 March 2021"):
    return {
        "SE": ["News"],
        "HD": ["Dockers strike"],
        "BY": ["Pat Example"],
        "WC": ["1,204 words"],
        "PD": [written],
        "ET": ["09:15"],
        "SN": ["Harbour Post"],
        "SC": ["HARB"],
        "PG": ["3"],
        "LA": ["English"],
        "CY": ["Harbour Post 2021"],
        "LP": BODY[:1],
        "TD": BODY[1:],
        "RE": ["india : India"],
        "PUB": ["Harbour Media Ltd"],
        "AN": [f"Document {own_id}"],
    }


def header(fields):
    return [fields[code][0] for code in ("WC", "PD", "ET", "SN", "SC", "PG", "LA", "CY")]


def plain(fields):
    top = ["News", r"\b Dockers \highlight2 strike\b0", "", "Pat Example", *header(fields), ""]
    return r"\par ".join([*top, r"\par\par ".join([*BODY, *fields["PUB"], *fields["AN"]]), ""])


def coded(gap, end):
    def article(fields):
        values = {code: r"\par\par ".join(texts) for code, texts in fields.items()}
        return "".join(rf"{{\b {code}}}{gap}{value}{end}" for code, value in values.items())

    return article


def rtf(layout, articles):
    pages = [r"Contents\par Dockers strike\tab 2\par ", *map(layout, articles), SUMMARY]
    text = (r"\page " + PICTURE).join(pages).replace("’", r"\u8217\'20\'19")
    text = "".join(letter if letter.isascii() else rf"\u{ord(letter)}??" for letter in text)
    return r"{\rtf1\ansi\uc2{\footer Page 1 \'a9 2021 Factiva, Inc.\par}" + text + "}"


def plain_html(fields):
    lines = "".join(f"<div>{line}</div>" for line in header(fields))
    body = "".join(f'<p class="articleParagraph enarticleParagraph">{text}</p>' for text in BODY)
    return (
        '<div>News</div><p><div id="hd"><span class="enHeadline">Dockers strike</span></div>'
        f'<div class="author">Pat Example</div>{lines}</p>{body}'
        f"<p>Harbour Media</p><p>{fields['AN'][0]}</p>"
    )


def coded_html(fields):
    row = '<tr><td class="index"><b>{}</b>&nbsp;</td><td><p>{}</p></td></tr>'
    rows = (row.format(code, "</p><p>".join(texts)) for code, texts in fields.items())
    return f"<table>{''.join(rows)}</table>"


def page(layout, articles):
    divs = (f'<div class="article enArticle">{layout(fields)}</div>' for fields in articles)
    return (
        f"<html><head><title>Factiva</title><style>{'p{margin:0}' * 9000}</style></head><body>"
        f'<form id="PageBaseForm">{"".join(divs)}<table><tr><td>Search Summary</td></tr></table>'
    )


def xml(articles, count=2):
    article = (
        "<ppsarticle><article><accessionNo>{}</accessionNo><byline>Pat Example</byline>"
        "<headline><paragraph>Dockers <hlt>strike</hlt></paragraph></headline>"
        f"<leadParagraph><paragraph>{BODY[0]}</paragraph></leadParagraph>"
        f"<tailParagraphs><paragraph>{BODY[1]}</paragraph><paragraph>{BODY[2]}</paragraph>"
        "</tailParagraphs><publicationDate><date>2021-03-07</date></publicationDate>"
        "<sourceName>Harbour Post</sourceName><baseLanguage>EN</baseLanguage>"
        "</article></ppsarticle>"
    )
    items = "".join(article.format(fields["AN"][0].split()[1]) for fields in articles)
    return (
        '<PPSResponse><ppsArticleResponse xmlns="urn:example">'
        f'<ppsarticleResultSet count="{count}">{items}</ppsarticleResultSet>'
        "</ppsArticleResponse></PPSResponse>"
    )


def text(articles):
    return "\n\f".join(
        "\n".join(["Dockers strike", "", *header(fields), "", "\n\n".join(BODY + fields["AN"])])
        for fields in articles
    )


DELIVERIES = {
    "rtf": lambda articles: rtf(plain, articles),
    "rtf table": lambda articles: rtf(coded(r"\cell ", r"\cell\row "), articles),
    "rtf code lines": lambda articles: rtf(coded(r"\par ", r"\par\par "), articles),
    "rtf code words": lambda articles: rtf(coded(" ", r"\par "), articles),
    "html": lambda articles: page(plain_html, articles),
    "html table": lambda articles: page(coded_html, articles),
    "xml": xml,
    "text": text,
}


@pytest.mark.parametrize("written", ["7 March 2021", "7 mars 2021", "2021 年 3 月 7 日"])
@pytest.mark.parametrize("delivery", DELIVERIES)
def test_every_delivery_gives_the_same_articles(load, delivery, written):
    result = load(DELIVERIES[delivery]([codes(own_id, written) for own_id in IDS]))
    assert result.facts == [FACTS, FACTS]
    assert [(a.source_article_id, a.language) for a in result.articles] == [
        (own_id, "en") for own_id in IDS
    ]
    assert result.notices == result.rejected == []


@pytest.mark.parametrize("delivery", ["rtf", "rtf table", "html", "html table", "text"])
def test_a_missing_end_is_pointed_out(load, delivery):
    content = DELIVERIES[delivery](map(codes, IDS))
    result = load(content[: content.rindex("Police")])
    assert [found.text for found in result.articles] == [FACTS[3], "\n\n".join(BODY[:2])]
    assert ["cut short" in notice for notice in result.notices] == [True]


def test_rtf_that_breaks_off_between_articles_is_pointed_out(load):
    content = rtf(plain, map(codes, IDS))
    result = load(content[: content.rindex("News")] + "Ne")
    assert result.facts == [FACTS]
    assert "cut short" in result.notices[0]


@pytest.mark.parametrize("delivery", ["rtf table", "html table"])
def test_a_citation_is_rejected(load, delivery):
    citation = {code: texts for code, texts in codes(IDS[0]).items() if code not in ("LP", "TD")}
    result = load(DELIVERIES[delivery]([citation, codes(IDS[1])]))
    assert result.facts == [FACTS]
    assert [(bad.record, "no full text" in bad.reason) for bad in result.rejected] == [(1, True)]


def test_wrapped_lines_are_joined_and_headings_are_not(load):
    wrapped = (
        r" PORTS\par  Dockers at the inland port stopped work on Monday, the\par"
        r"  Harbour Union said, and would not return before the\par  weekend \u-10179??\u-8704??."
    )
    content = rtf(plain, [codes(IDS[0])]).replace(BODY[1], wrapped)
    assert load(content).articles[0].text.split("\n\n")[1:3] == [
        "PORTS",
        "Dockers at the inland port stopped work on Monday, the Harbour Union said,"
        " and would not return before the weekend \U0001f600.",
    ]


def test_a_count_that_differs_is_pointed_out(load):
    assert load(xml(map(codes, IDS), count=3)).notices == ["it announces 3 articles but holds 2"]


@pytest.mark.parametrize("delivery", ["rtf", "html", "xml"])
def test_an_empty_export_holds_no_articles(load, delivery):
    with pytest.raises(UnreadableFileError, match="holds no articles"):
        load(DELIVERIES[delivery]([]))
