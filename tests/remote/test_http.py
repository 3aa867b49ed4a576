import fsspec
import pytest

from protestwire.errors import ProtestwireError, TransientError
from protestwire.readers.files.clients import file_system
from protestwire.readers.files.remote import downloaded, require_remote
from protestwire.workflows import scheduled
from tests.support import ingest, query, texts, zipped

ONE, TWO = b"id,text\n1,One.\n", b"id,text\n2,Two.\n"


def fetch(url):
    with downloaded(require_remote(url)) as copy:
        return copy.read_bytes()


def test_last_modified_spares_a_download(database, site):
    site.files["/a.csv"] = ONE
    for _ in range(2):
        ingest(database, f"{site.url}/a.csv")
    assert site.asked.count(("GET", "/a.csv")) == 1
    site.files["/a.csv"], site.modified = TWO, "Wed, 10 Mar 2021 08:00:00 GMT"
    assert ingest(database, f"{site.url}/a.csv").counts.added == 1


def test_a_download_has_a_limit_on_silence_and_none_on_length(site):
    site.files["/a.csv"] = ONE
    fetch(f"{site.url}/a.csv")
    timeout = file_system(f"{site.url}/a.csv")[0]._session.timeout
    assert (timeout.total, timeout.sock_read) == (None, 300)


def test_a_proxy_is_used(site, monkeypatch):
    monkeypatch.setenv("http_proxy", site.url)
    # Only a proxy is asked for a whole URL.
    site.files[f"{site.url}/a.csv"] = ONE
    assert fetch(f"{site.url}/a.csv") == ONE


def test_the_users_configuration_holds(site, monkeypatch):
    site.files["/a.csv"] = ONE
    monkeypatch.setitem(fsspec.config.conf, "https", {"client_kwargs": {"headers": {"Own": "1"}}})
    fetch(f"{site.url}/a.csv")
    assert site.headers["Own"] == "1"


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("/a.csv?sig=a%2Fb%3D%7e", "/a.csv?sig=a%2Fb%3D%7e"),
        ("/März 100%.csv", "/M%C3%A4rz%20100%25.csv"),
    ],
)
def test_a_url_is_sent_as_it_is_spelt(site, typed, sent):
    site.files |= {sent: ONE, "/moved": sent}
    assert fetch(site.url + typed) == fetch(f"{site.url}/moved") == ONE


def test_chains_of_urls(site, tmp_path, monkeypatch):
    monkeypatch.setitem(fsspec.config.conf, "simplecache", {"cache_storage": str(tmp_path)})
    site.files["/a.zip?token=abc"] = zipped({"a.csv": ONE})
    assert fetch(f"zip://a.csv::simplecache::{site.url}/a.zip?token=abc") == ONE
    assert fetch(f"simplecache::{site.url}/a.zip?token=abc").startswith(b"PK")


def test_a_refusal_is_not_tried_again(site):
    with pytest.raises(ProtestwireError, match="answered 403 Forbidden") as raised:
        fetch(f"{site.url}/a.csv")
    assert not isinstance(raised.value, TransientError)


@pytest.mark.parametrize("mishap", [503, "reset"])
def test_a_task_fails_to_be_retried_after_a_passing_fault(database, site, mishap):
    site.files |= {"/a.csv": ONE, "/b.csv": TWO}
    paths = [site.url + path for path in site.files]
    (files,) = scheduled.begin(database.settings, "run", {"paths": paths})
    site.mishaps.append(mishap)
    with pytest.raises(TransientError, match=r"a\.csv: it could not be fetched"):
        scheduled.ingest(database.settings, "run", files)
    assert texts(database) == ["Two."]
    scheduled.ingest(database.settings, "run", files)
    assert texts(database) == ["One.", "Two."]
    assert query(database, "SELECT * FROM rejected_records") == []


def test_a_fault_that_does_not_pass_leaves_its_cause(database, site):
    site.files["/a.csv"] = ONE
    (files,) = scheduled.begin(database.settings, "run", {"paths": [f"{site.url}/a.csv"]})
    site.mishaps += [503] * 9
    for _ in range(scheduled.backlog.MOST_ATTEMPTS - 1):
        with pytest.raises(TransientError):
            scheduled.ingest(database.settings, "run", files)
    scheduled.ingest(database.settings, "run", files)
    assert "answered 503" in query(database, "SELECT reason FROM rejected_records")[0][0]
