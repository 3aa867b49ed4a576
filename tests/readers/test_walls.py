"""All texts are fictional."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from protestwire.readers.base import ReadOptions
from protestwire.readers.soundness import Reading
from protestwire.readers.web.mirrors import outlet
from protestwire.readers.web.walls import ends_at_paywall, wall_in
from tests.readers.loading import load
from tests.readers.test_page import OPENING, TEXT, page
from tests.support import STRIKE, WEATHER, write_lines

WALLS = [
    (
        "consent",
        "We value your privacy\nThis site uses cookies. Some are needed for pages to work.",
    ),
    ("consent", "We and our 812 partners store and/or access information on a device. Accept?"),
    ("consent", "By continuing to browse you agree to the use of cookies."),
    ("robots", "Checking your browser before accessing a.example. This process is automatic."),
    ("robots", "Sorry, you have been blocked. The owner may have rules against such visits."),
    ("robots", "Press & Hold to confirm you are a human (and not a bot). Reference ID 12"),
    ("robots", "Verifying your connection. This may take a few seconds."),
    ("consent", "Wir verwenden Cookies, um Inhalte anzupassen. Alle akzeptieren"),
    ("browser", "Please enable JS and disable any ad blocker"),
    ("browser", "JavaScript is not available.\nSwitch to a supported browser."),
    ("error", "404 Not Found\nnginx"),
    ("error", "The requested URL /a/b was not found on this server."),
    (
        "error",
        "Oops! We can’t find the page you’re looking for. It may have been moved or deleted.",
    ),
    ("error", "Access Denied\nYou don't have permission to access this server.\nReference #18.2f"),
    ("error", "Unfortunately, our website is currently unavailable in your country."),
    ("error", "Hrm.\nThe Wayback Machine has not archived that URL."),
    ("visitors", "Get unlimited access for $1 a week. You can cancel your subscription online."),
    ("login", "Sign in to your account\nEmail address\nPassword\nForgot your password?"),
    ("paywall", "Subscribe to continue reading. Unlimited access for $1 a week, cancel anytime."),
    ("paywall", "You’ve reached your limit of free articles. Already a subscriber? Log in."),
]


@pytest.mark.parametrize(("kind", "wall"), WALLS)
def test_a_wall_is_rejected_as_a_page_and_as_a_scrapers_text(tmp_path, kind, wall):
    body = "".join(f"<p>{line}</p>" for line in wall.split("\n"))
    rows = [{"text": wall}, {"html": page(body=body)}, {"text": f"{TEXT}\n\n{wall}"}]
    loaded = load(tmp_path / "a.json", json.dumps(rows))
    assert [kind in reason for reason in loaded.reasons] == [True, True]
    assert loaded.texts[0].startswith(TEXT)


def test_a_table_that_is_mostly_walls_does_not_fail(tmp_path):
    rows = [{"text": STRIKE}, *({"text": wall} for _, wall in WALLS)]
    reading = Reading(write_lines(tmp_path / "a.jsonl", *rows), ReadOptions())
    assert len(list(reading.records())) == len(rows)
    assert (reading.articles, reading.fault) == (1, None)


def test_an_error_page_that_advertises_stories():
    text = f"The page you requested has gone.\nMost read\n{STRIKE}\n{WEATHER}"
    assert wall_in(text, "Page not found | Tessel News") == "an error page"
    assert wall_in(f"Page not found\n{text}", None) == "an error page"


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Access denied", "Wheelchair users chained themselves to the gates of the town hall."),
        ("Access denied", "Pupils boycott a school website over its login page."),
        ("Not found", STRIKE),
        ("Access denied", "Access denied\nWheelchair users chained themselves to buses."),
        (None, "'I am not a robot,' read the placards outside the company's site."),
        (None, "We will block access to the site until our request is met, the union said."),
        (None, "Hackers left the ministry's site showing 404 Not Found."),
        (None, "Police told marchers to turn on JavaScript to apply for a permit."),
        (None, "“We and our partners will bake cookies until the mill reopens,” a picket vowed."),
        (None, f"{STRIKE} {'We use cookies to improve your visit to our website. ' * 9}"),
        (None, f"{'We use cookies to improve your visit to our website. ' * 9} {STRIKE}"),
    ],
)
def test_news_is_no_wall(title, text):
    assert wall_in(text, title) is None


def test_a_teaser_before_a_paywall_is_partial(tmp_path):
    pitch = "Subscribe now to read the full story. You can cancel your subscription at any time."
    rows = [{"text": f"{STRIKE}\n\n{pitch}"}, {"html": page(body=f"{OPENING}<p>{pitch}</p>")}]
    rows += [{"text": f"{pitch}\n\n{TEXT}"}, {"text": f"{TEXT}\n\nSubscribe to our newsletter."}]
    articles = load(tmp_path / "a.json", json.dumps(rows)).articles
    assert [article.is_partial for article in articles] == [True, True, False, False]


@pytest.mark.parametrize(
    "url",
    [
        "https://web.archive.org/web/20200301101500/https://www.a.example/b",
        "http://web.archive.org/web/20200301101500id_/http:/a.example:80/b",
        "web.archive.org/web/2020/a.example/b",
        "/web/20200301101500/https://a.example/b",
        "https://wayback.archive-it.org/1234/20200301101500/https%3A%2F%2Fa.example%2Fb",
        "https://archive.ph/2020.03.01-101500/https://a.example/b",
        "https://webcache.googleusercontent.com/search?q=cache:AbCdEfGh1234:a.example/b+&cd=1",
        "https://a-example.cdn.ampproject.org/c/s/a.example/b",
        "https://www.google.com/url?rct=j&url=https://archive.is/newest/https://a.example/b&ct=ga",
        "https://a.example/20200301101500/b.html?from=https://c.example/",
    ],
)
def test_an_archives_address_names_the_outlet(url):
    assert outlet(url) == "a.example"
    assert outlet(url, "Tessel News") == "Tessel News"


def test_an_archive_is_no_outlet(tmp_path):
    url = "https://web.archive.org/web/20200301101500/https://a.example/b"
    rows = [{"url": url, "source_domain": "web.archive.org"}, {"url": "https://archive.ph/AbCde"}]
    loaded = load(tmp_path / "a.json", json.dumps([row | {"text": STRIKE} for row in rows]))
    assert [article.source for article in loaded.articles] == ["a.example", None]
    assert loaded.articles[0].url == url


NOTICES = st.sampled_from([wall for kind, wall in WALLS if kind != "error"])


@given(st.lists(NOTICES, max_size=3), st.text("ab:/%[]@.?", max_size=30))
def test_a_report_is_never_lost_to_the_notices_around_it(notices, noise):
    assert wall_in("\n".join([*notices, STRIKE, *notices]), None) is None
    assert not ends_at_paywall("\n".join([*notices, STRIKE]))
    outlet(f"https://web.archive.org/web/2020/{noise}")
