"""All texts are fictional."""

import gzip
from contextlib import suppress
from email.message import EmailMessage

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from protestwire.readers.base import UnreadableFileError
from protestwire.readers.files import archives
from tests.readers.loading import fields, load
from tests.readers.printing import pdf
from tests.readers.vendors.test_nexis_uni import as_docx
from tests.readers.vendors.test_sparse_exports import ARTICLES, as_html

TEXT = "Dockers blocked the café at the inland port on Monday."
FACTS = ("Dockers strike", "Harbour Post", "2021-03-07", TEXT)
EXPORT = [
    *("A reader sent you the following:", "_" * 60, FACTS[0], f"Full text: {TEXT}"),
    *(f"Publication title: {FACTS[1]}", "Publication date: Mar 7, 2021", "ProQuest document ID: 7"),
]
PLAIN = "\n\n".join(EXPORT)
NOTE = "Here are the articles that you asked for. Enjoy them."


def mail(text=NOTE, html=None, attached=(), **options):
    message = EmailMessage()
    message["From"], message["Date"] = "sender@vendor.example", "Mon, 04 Nov 2024 10:15:00 +0000"
    message.set_content(text, **options)
    if html:
        message.add_alternative(html, subtype="html", **options)
    for name, content in attached:
        kind = ("image", "png") if name.endswith(".png") else ("application", "octet-stream")
        message.add_attachment(content, *kind, filename=name)
    return message


def forwarded(inner):
    message = mail()
    message.add_attachment(inner)
    return message


def mailbox(*messages):
    return b"\n".join(b"From - Mon Nov  4 10:15:00 2024\n" + bytes(each) for each in messages)


def unpacked(path, content):
    path.write_bytes(content)
    assert archives.is_archive(path)
    return {
        member.name: str(member.content)
        if isinstance(member.content, UnreadableFileError)
        else list(map(fields, load(member.content).articles))
        for member in archives.members(path)
    }


@pytest.mark.parametrize(
    "content",
    [
        bytes(mail(PLAIN)),
        bytes(mail(PLAIN, cte="base64")).replace(b"\n", b"\r\n"),
        bytes(mail(PLAIN, as_html(EXPORT), charset="latin-1", cte="quoted-printable")),
        bytes(mail(html='<meta charset="koi8-r">' + as_html(EXPORT))),
        bytes(mail(PLAIN, attached=[("logo.png", b"\x89PNG")])),
        bytes(mail("Look:\n\n> " + PLAIN.replace("\n", "\n> "))),
        bytes(mail(attached=[("export.txt", PLAIN.encode())])),
        bytes(mail(attached=[("export.docx", as_docx(EXPORT))])),
        bytes(mail(attached=[("export.pdf", pdf(EXPORT))])),
        bytes(forwarded(mail(PLAIN))),
        gzip.compress(mailbox(mail(PLAIN))),
    ],
    ids=range(11),
)
def test_an_export_is_read_once_and_the_note_is_not(tmp_path, content):
    assert list(unpacked(tmp_path / "saved", content).values()) == [[FACTS]]


def test_each_message_and_attachment_counts_as_a_file(tmp_path):
    attached = [("../März.txt", "\n\n".join(ARTICLES["uni"]).encode()), ("b.txt", PLAIN.encode())]
    found = unpacked(tmp_path / "inbox", mailbox(mail(attached=attached), mail(), mail(PLAIN)))
    assert list(found) == ["1.eml/März.txt", "1.eml/b.txt", "2.eml", "3.eml/message.txt"]
    assert "e-mail without an attachment" in found["2.eml"]


def test_a_page_that_a_browser_saved_as_mail(tmp_path):
    page = f"Content-Type: text/html\nContent-Location: https://news.example/a\n\n{as_html(EXPORT)}"
    top = 'From: <Saved>\nContent-Type: multipart/related; type="text/html"; boundary=B\n'
    content = f"{top}\n--B\n{page}\n--B\n{page}\n--B--\n".encode()
    assert unpacked(tmp_path / "a.mhtml", content) == {"page.html": [FACTS]}


def test_an_article_with_a_sender_is_no_mail(tmp_path):
    (tmp_path / "a.txt").write_text(f"From: Harbour Post\nDate: 7 March 2021\n\n{TEXT}")
    assert not archives.is_archive(tmp_path / "a.txt")


WHOLE = bytes(mail(PLAIN, as_html(EXPORT), [("export.txt", PLAIN.encode())]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (bytes(mail()), "no export"),
        (WHOLE[:-200], "cut short"),
        (b"Content-Type: message/rfc822\n\n" * 300, "nested over"),
        (b"Content-Type: message/rfc822\n\n" * 3000, "nested over"),
    ],
    ids=["note", "cut", "deep", "deeper"],
)
def test_what_cannot_be_read_says_why(tmp_path, content, message):
    with pytest.raises(UnreadableFileError, match=message):
        unpacked(tmp_path / "a.eml", content)


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.integers(8, len(WHOLE)), st.integers(0, 40), st.binary(max_size=8))
def test_damage_gives_no_traceback(tmp_path_factory, place, length, scrap):
    content = WHOLE[:place] + scrap + WHOLE[place + length :]
    with suppress(UnreadableFileError):
        assert unpacked(tmp_path_factory.getbasetemp() / "damaged.eml", content)
