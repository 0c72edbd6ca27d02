import gzip
import hashlib
import http.server
import json
import os
import threading
from pathlib import Path
from typing import NamedTuple

import pytest
from conftest import DATA
from outside_programs import (
    BLAST_FOLDER,
    MAX,
    header_of,
)

from tfpm_core import build_database, build_profiles
from tfpm_core.profiles.database import download

WHOLE = gzip.compress((DATA / "database.fasta").read_bytes())
MD5 = hashlib.md5(WHOLE).hexdigest()
METALINK = f"""<?xml version="1.0" encoding="UTF-8"?>
<metalink xmlns="http://www.metalinker.org/" version="3.0">
 <version>2031_04</version>
 <files>
  <file name="other.fasta.gz">
   <size>1</size><verification><hash type="md5">0</hash></verification>
  </file>
  <file name="sprot.fasta.gz">
   <size>{len(WHOLE)}</size>
   <verification><hash type="sha1">0</hash><hash type="md5">{MD5}</hash></verification>
  </file>
 </files>
</metalink>""".encode()


class Answer(NamedTuple):
    """`length` is what the server claims to send, with None for no claim."""

    body: bytes = b""
    status: int = 200
    length: int | None = None


GOOD = Answer(WHOLE, length=len(WHOLE))
BUSY = Answer(status=503)
ABSENT = Answer(status=404)
CUT = Answer(WHOLE[:500], length=len(WHOLE))
CUT_WITHOUT_A_LENGTH = Answer(WHOLE[:500])
CORRUPT = Answer(WHOLE[:-1] + b"?", length=len(WHOLE))


@pytest.fixture
def serve(monkeypatch):
    """Give the URL of a file on loopback. Its answers come in turn, and the last one repeats."""
    monkeypatch.setattr(download, "SECONDS_BETWEEN_ATTEMPTS", (0, 0))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    answers_of = {}

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            answers = answers_of[self.path.partition("?")[0]]
            answer = answers.pop(0) if len(answers) > 1 else answers[0]
            self.send_response(answer.status)
            if answer.length is not None:
                self.send_header("Content-Length", answer.length)
            self.end_headers()
            self.wfile.write(answer.body)

        def log_message(self, *_):
            pass

    def url_of(file, metalink):
        answers_of.update({"/a/sprot.fasta.gz": list(file), "/a/RELEASE.metalink": list(metalink)})
        return f"http://127.0.0.1:{server.server_port}/a/sprot.fasta.gz"

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield url_of
        server.shutdown()


@pytest.mark.parametrize(
    ("file", "metalink"),
    [
        ([BUSY, GOOD], [Answer(METALINK)]),
        ([CUT, CUT_WITHOUT_A_LENGTH, GOOD], [Answer(METALINK)]),
        ([CORRUPT, GOOD], [BUSY, Answer(METALINK)]),
        ([GOOD], [Answer(METALINK[:200]), Answer(METALINK)]),
    ],
)
def test_a_download_is_retried_checked_and_recorded(tfpm, serve, file, metalink):
    url = serve(file, metalink)
    manifest = build_database(None, "db", download=f"{url}?token=private")
    assert manifest["download"] == {"url": url, "md5": MD5, "verified": True, "release": "2031_04"}
    assert (manifest["name"], manifest["sequences"]) == ("sprot", 34)
    assert sorted(os.listdir("db")) == sorted(os.listdir(BLAST_FOLDER))


def test_the_release_reaches_an_archive(tfpm, serve):
    tfpm("database", "--download", serve([GOOD], [Answer(METALINK)]), "-o", "db").succeeded()
    build_profiles([MAX], "p.npz", database="db")
    assert header_of("p.npz").database.release == "2031_04"


@pytest.mark.parametrize("metalink", [ABSENT, Answer(b"<html>Not here<br></html>")])
def test_a_server_without_a_metalink(tfpm, serve, metalink):
    outcome = tfpm("database", "--download", serve([CUT, GOOD], [metalink]), "-o", "db").succeeded()
    assert "it is not verified" in outcome.err
    recorded = json.loads(Path("db/tfpm-database.json").read_text())["download"]
    assert (recorded["md5"], recorded["verified"], recorded["release"]) == (MD5, False, None)


@pytest.mark.parametrize(
    ("file", "metalink", "cause"),
    [
        ([ABSENT, GOOD], ABSENT, "gz: the server answered 404"),
        ([BUSY], ABSENT, "in 3 attempts: the server answered 503"),
        ([CUT], ABSENT, "in 3 attempts: the transfer was cut short"),
        ([CUT_WITHOUT_A_LENGTH], ABSENT, "sprot.fasta.gz: the compressed file is cut short"),
        ([CORRUPT], Answer(METALINK), f"RELEASE.metalink says {MD5}"),
    ],
)
def test_a_failed_download_leaves_nothing(tfpm, serve, file, metalink, cause):
    tfpm("database", "--download", serve(file, [metalink]), "-o", "db").refused(cause)
    assert not os.listdir()
