import uuid

import fsspec
import pytest

from protestwire.errors import ProtestwireError, TransientError
from protestwire.readers.files.finding import locate, survey
from tests.support import ingest, texts

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def endpoint():
    from moto.server import ThreadedMotoServer

    server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield f"http://127.0.0.1:{server.get_host_and_port()[1]}"
    server.stop()


@pytest.fixture
def bucket(endpoint, monkeypatch):
    import boto3

    login = {"endpoint_url": endpoint, "key": "dummy", "secret": "dummy"}
    monkeypatch.setitem(fsspec.config.conf, "s3", login)
    session = boto3.Session("dummy", "dummy", region_name="us-east-1")
    return session.resource("s3", endpoint_url=endpoint).create_bucket(Bucket=uuid.uuid4().hex)


def put(bucket, objects):
    for key, text in objects.items():
        bucket.put_object(Key=key, Body=f"text\n{text}\n" if text else "")


def test_a_folder_is_loaded_and_then_only_what_changes(database, bucket):
    put(bucket, {"news/": "", "news/a b+?.csv": "One.", "news/2021/c.csv": "Two.", "newsy": "No."})
    url = f"s3://{bucket.name}/news/"
    assert ingest(database, url).unreadable == []
    assert texts(database) == ["One.", "Two."]
    put(bucket, {"news/d.csv": "Three."})
    summary = ingest(database, url)
    assert (summary.files_read, summary.files_unchanged) == (1, 2)


def test_an_object_and_a_folder_of_one_name(bucket):
    put(bucket, {"both": "One.", "both/a.csv": "Two.", "marked": "", "marked/b.csv": "Three."})
    root = f"s3://{bucket.name}"

    def found(path):
        return [str(file.location).removeprefix(root) for file in survey(locate([root + path]))]

    assert found("/both/") == ["/both/a.csv"]
    assert found("/both") == ["/both"]
    assert found("/marked") == ["/marked/b.csv"]
    assert found("") == ["/both", "/both/a.csv", "/marked", "/marked/b.csv"]


@pytest.mark.parametrize("path", ["/typo/", "-typo/"])
def test_a_misspelt_folder_or_bucket(bucket, path):
    with pytest.raises(ProtestwireError, match="There is no file or folder") as raised:
        locate([f"s3://{bucket.name}{path}"])
    assert not isinstance(raised.value, TransientError)
