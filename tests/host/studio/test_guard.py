"""Who may speak to a running studio. Every request here goes to the test's own server."""

import socket
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.support.cli import refusal
from tests.support.studio import running_studio

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="It is stopped by a signal")

SOCKET = "_nicegui_ws/socket.io/?EIO=4&transport=websocket"
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


def get(address, path, **headers):
    connection = HTTPConnection(address.hostname, address.port, timeout=60)
    connection.request("GET", path, headers=headers)
    response = connection.getresponse()
    connection.close()
    return response


def test_only_its_own_address_host_and_origin_are_served(tmp_path):
    with running_studio(cwd=tmp_path) as studio:
        address = urlsplit(studio.url)
        secret, own = address.path, f"http://{address.netloc}"
        assert address.hostname == "127.0.0.1"
        assert len(secret) > 32

        page = get(address, secret)
        assert page.status == 200
        assert "default-src 'self'" in page.getheader("content-security-policy")
        assert page.getheader("set-cookie") is None
        assert get(address, secret + SOCKET, Origin=own, **UPGRADE).status == 101

        for path in ("/", "/favicon.ico", "/docs", secret[:-2] + "/", secret[:-1] + "x/", "/%ff"):
            assert get(address, path).status == 403, path
        assert get(address, "/" + SOCKET, Origin=own, **UPGRADE).status == 403
        strangers = [
            {"Host": f"other.example:{address.port}"},
            {"Host": "127.0.0.1"},
            {"Origin": "http://other.example"},
            {"Origin": f"http://127.0.0.1:{address.port + 1}"},
            {"Origin": "null"},
        ]
        for headers in strangers:
            for path in (secret, secret + "documents/model"):
                assert get(address, path, **headers).status == 403, headers
            assert get(address, secret + SOCKET, **headers, **UPGRADE).status == 403, headers

        if sys.platform == "linux":
            # A server on every address would hold this port on the rest of the loopback range too.
            socket.create_server(("127.0.0.2", address.port)).close()
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--port", "x", "--simulate"), "not both"),
        (("--state", "x"), "need --simulate"),
        ((__file__,), "is a file"),
    ],
)
def test_bad_options_are_refused(options, cause):
    assert cause in refusal("studio", "--no-browser", *options)
