import socket

import pytest

from protestwire.collect import client
from tests.collect.sites import Site

CONTACT = "study@example.org"


@pytest.fixture(autouse=True)
def contact(monkeypatch):
    monkeypatch.setenv("PROTESTWIRE_CONTACT", CONTACT)
    monkeypatch.setattr(client, "USUAL_DELAY", 0)
    monkeypatch.setattr(client, "FIRST_BACK_OFF", 0)
    return CONTACT


@pytest.fixture
def serve(monkeypatch):
    """Starts a site. A connection to anything else is stopped, and fails the test."""
    sites, strays, connect = [], [], socket.create_connection

    def start(address="127.0.0.1"):
        sites.append(Site(address).start())
        return sites[-1]

    def connect_to_own(address, *arguments, **options):
        if address not in [site.server_address for site in sites]:
            strays.append(address)
            raise ConnectionRefusedError
        return connect(address, *arguments, **options)

    monkeypatch.setattr(socket, "create_connection", connect_to_own)
    yield start
    for site in sites:
        site.shutdown()
        site.server_close()
    assert strays == []
