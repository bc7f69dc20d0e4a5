"""No Mac is at hand, so these tests look only at what its kernel would be asked."""

import errno
import os
import sys

import pytest

from meatnose.files.durable import write_atomically

fcntl = pytest.importorskip("fcntl")
F_FULLFSYNC = 51


@pytest.mark.parametrize("drive_obeys", [True, False])
def test_a_file_and_its_name_reach_the_drive_itself(tmp_path, monkeypatch, drive_obeys):
    asked = []

    def control(_descriptor, request):
        asked.append(request)
        if not drive_obeys:
            raise OSError(errno.ENOTSUP, "Operation not supported")

    with monkeypatch.context() as mac:
        mac.setattr(sys, "platform", "darwin")
        mac.setattr(fcntl, "F_FULLFSYNC", F_FULLFSYNC, raising=False)
        mac.setattr(fcntl, "fcntl", control)
        mac.setattr(os, "fsync", lambda _: asked.append("fsync"))
        write_atomically(tmp_path / "index.csv", b"kept")

    assert asked == 2 * ([F_FULLFSYNC] if drive_obeys else [F_FULLFSYNC, "fsync"])
    assert (tmp_path / "index.csv").read_bytes() == b"kept"
