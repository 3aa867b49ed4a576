import json
import shutil
import traceback
from contextlib import closing

import psycopg2
import pytest

from protestwire import settings
from protestwire.errors import ProtestwireError
from protestwire.launcher import dag_runs, environment
from protestwire.launcher.services import Airflow
from protestwire.readers.base import ReadOptions
from protestwire.readers.files import url_secrets
from protestwire.readers.files.finding import locate
from protestwire.store import airflow_schema, migrations
from protestwire.store.database import Database
from tests.support import ingest, query, texts, zipped

SECRET = "Hush123"
CSV = b"text\nOne.\n"
AIRFLOWS_TABLES = """CREATE SCHEMA protestwire_airflow;
    CREATE TABLE protestwire_airflow.dag_run (dag_id text, run_id text, conf jsonb);
    CREATE TABLE protestwire_airflow.log (extra text)"""
NAMES = {
    "https://a.example/a.csv?year=2021&id=7": "https://a.example/a.csv?year=2021&id=7",
    "https://a.example/me@home.csv": "https://a.example/me@home.csv",
    f"https://a.example/a.zip?X-Amz-Date=1&X-Amz-Signature={SECRET}": "https://a.example/a.zip?***",
    f"https://a.example/a.zip?sv=2&sig={SECRET}%2F/b": "https://a.example/a.zip?***",
    f"https://{SECRET}@a.example/b.csv": "https://a.example/b.csv?***",
    f"zip://in::http://a.example/c?dl=1&pwd={SECRET}": "zip://in::http://a.example/c?dl=1&***",
}


def tables_with_the_secret(database):
    tables = query(database, "SELECT relid::regclass::text FROM pg_stat_user_tables")
    spellings = f"{SECRET}|{SECRET.encode().hex()}"
    return [
        table
        for (table,) in tables
        if query(database, f"SELECT FROM {table} AS t WHERE t::text ~ '{spellings}'")
    ]


def give_to_airflow(database, url):
    conf = json.dumps({"path": url})
    with database.transaction() as cursor:
        cursor.execute("INSERT INTO protestwire_airflow.dag_run VALUES ('d', 'r', %s)", [conf])
        cursor.execute("INSERT INTO protestwire_airflow.log VALUES (%s)", [conf])


@pytest.mark.parametrize(("url", "name"), NAMES.items())
def test_names(url, name):
    assert url_secrets.hide(url) == url_secrets.hide(name) == name


def test_files_that_differ_only_in_a_token_stay_apart():
    first, second = (url_secrets.hide(f"https://a.example/get?t={SECRET}{n}") for n in "12")
    assert first != second and SECRET not in first


def test_a_signed_url_is_loaded_and_its_secret_is_nowhere(database, site):
    archive = zipped({"a.csv": CSV, "b.bin": b"\x00\xff"})
    for signing in "12":
        site.files[f"/a.zip?Expires={signing}&Signature={SECRET}"] = archive
        ingest(database, f"{site.url}/a.zip?Expires={signing}&Signature={SECRET}")
    with pytest.raises(ProtestwireError, match="403"):
        ingest(database, f"{site.url}/expired?token={SECRET}")
    assert texts(database) == ["One."]
    assert query(database, "SELECT file FROM articles") == [(f"{site.url}/a.zip?***/a.csv",)]
    assert tables_with_the_secret(database) == []

    url_secrets._held.clear()
    with pytest.raises(ProtestwireError, match="give the whole URL again"):
        ingest(database, f"{site.url}/a.zip?***")


@pytest.mark.parametrize(
    "url",
    [
        "http://{host}/refused?token={secret}",
        "http://{host}/moved",
        "http://{host}/loop?token={secret}",
        "http://{secret}@{host}/refused",
        "http://{host}x/a?token={secret}",
        "http://user:{secret}@{host}/a",
        "sftp://user:{secret}/x@{host}/a",
        "htp://{host}/a?sig={secret}",
        "htp://{host}/a?token={secret}",
        "zip://a::http://{host}/refused?token={secret}",
    ],
)
def test_no_error_or_log_shows_a_secret(site, caplog, url):
    caplog.set_level("DEBUG")
    loop = f"/loop?token={SECRET}"
    site.files |= {"/moved": f"/refused?token={SECRET}", loop: loop}
    url = url.format(host=site.url.removeprefix("http://"), secret=SECRET)
    with pytest.raises(ProtestwireError) as raised:
        locate([url])
    assert SECRET not in "".join(traceback.format_exception(raised.value)) + caplog.text


def test_airflow_gets_a_secret_only_through_its_environment(database, site):
    site.files[f"/a.csv?sig={SECRET}"] = CSV
    url = f"{site.url}/a.csv?sig={SECRET}"
    conf = dag_runs.backfill_conf(url, None, None, None, ReadOptions())
    assert SECRET not in str(conf)
    assert environment.variables(database)["PROTESTWIRE_SECRET_URLS"] == url
    with pytest.raises(ProtestwireError, match="protestwire run"):
        dag_runs._trigger(Airflow(api=None), "archive", conf)


def test_what_was_typed_into_airflows_form_is_taken_out(database):
    url = f"https://a.example/März.csv?sig={SECRET}"
    query(database, AIRFLOWS_TABLES)
    give_to_airflow(database, url)
    with database.transaction() as cursor:
        airflow_schema.rename_path(cursor, "d/r", url, url_secrets.hide(url))
    assert tables_with_the_secret(database) == []


STORED = """
    INSERT INTO runs (name, options, model_name, paths, error)
    VALUES ('r', '{}', 'm', ARRAY[%(url)s], 'Cannot reach ' || %(url)s || ': 403.');
    INSERT INTO run_files (run_id, position, member, file, raw_path, options, error)
    SELECT %(n)s, 0, member, %(url)s || repeat('/a.csv', member),
           convert_to(%(url)s, 'UTF8'), '{}', %(url)s
    FROM generate_series(0, 1) AS member;
    INSERT INTO files (checksum, file, options, run_id)
    VALUES (%(n)s, %(url)s || '/a.csv', '{}', 1);
    INSERT INTO seen_files VALUES (%(url)s, 'stamp', ARRAY[%(n)s::text]);
    INSERT INTO unreadable_files VALUES (%(url)s || '/b.pdf', %(url)s);
    INSERT INTO articles (article_id, text, file, record, text_hash, version_rank)
    VALUES (%(n)s, 'One.', %(url)s || '/a.csv', 1, '', '')"""


def test_the_upgrade_takes_out_stored_secrets(database_url, tmp_path):
    urls = [*NAMES, f"https://a.example/get?format=csv&t={SECRET}&api_key={SECRET}&{SECRET}"]
    for migration in sorted((settings.shipped("sql") / "migrations").glob("*.sql"))[:13]:
        shutil.copy(migration, tmp_path)
    with closing(psycopg2.connect(database_url)) as connection:
        migrations._apply(connection, tmp_path)
        database = Database({}, connection, settings.Settings.from_environment())
        query(database, AIRFLOWS_TABLES)
        give_to_airflow(database, f"sftp://user:{SECRET}@a.example/")
        for number, url in enumerate(urls, 1):
            give_to_airflow(database, url)
            with database.transaction() as cursor:
                cursor.execute(STORED, {"url": url, "n": number})
        migrations.migrate(connection)
        assert tables_with_the_secret(database) == []
        files = query(database, "SELECT file FROM articles ORDER BY article_id")
        assert files == [(f"{url_secrets.hide(url)}/a.csv",) for url in urls]
