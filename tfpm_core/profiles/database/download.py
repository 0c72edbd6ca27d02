"""Download a FASTA, with retries, and check it against the RELEASE.metalink beside it."""

import hashlib
import logging
import time
import urllib.request
from collections.abc import Iterator
from http import HTTPStatus
from http.client import HTTPException, InvalidURL
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urljoin, urlsplit
from xml.etree import ElementTree

from tfpm_core.errors import TfpmError
from tfpm_core.profiles.database.manifest import Download

SWISSPROT_URL = (
    "https://ftp.uniprot.org/pub/databases/uniprot/current_release/"
    "knowledgebase/complete/uniprot_sprot.fasta.gz"
)
# There is one more attempt than there are pauses. A minute in all outlasts a server's hiccup.
SECONDS_BETWEEN_ATTEMPTS = (1, 4, 15, 40)

_METALINK = "RELEASE.metalink"
_METALINK_3 = {"": "http://www.metalinker.org/"}
_SECONDS_OF_SILENCE = 120
_BYTES_AT_A_TIME = 1024 * 1024
_STATUSES_OF_A_BUSY_SERVER = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

log = logging.getLogger(__name__)


class _PassingError(Exception):
    """A failure that another attempt may not meet."""


class _LastingError(Exception):
    """A failure that every attempt would meet, such as a file that is not there."""


class _Published(NamedTuple):
    """What a server says of a file, with None for what it does not say."""

    release: str | None = None
    size: str | None = None
    md5: str | None = None


def file_name_in(url: str) -> str:
    """Return the name of the file that a URL leads to.

    Raises:
        TfpmError: `url` is not a URL.
    """
    try:
        parts = urlsplit(url)
    except ValueError as error:
        raise TfpmError(f"--download needs a URL, and {url} is none: {error}") from error
    if not parts.scheme:
        raise TfpmError(f"--download needs a URL, and {url} is none; give a file without it")
    return PurePosixPath(unquote(parts.path)).name


def download_file(url: str, path: Path) -> Download:
    """Save `url` as `path`. A transfer that fails, is cut or is corrupted starts anew.

    Raises:
        TfpmError: The server refuses, or the last attempt failed too.
    """
    log.info("downloading %s", url)
    pauses = list(SECONDS_BETWEEN_ATTEMPTS)
    while True:
        try:
            return _attempt(url, path)
        except _LastingError as error:
            raise TfpmError(f"cannot download {url}: {error}") from error
        except _PassingError as error:
            if not pauses:
                attempts = len(SECONDS_BETWEEN_ATTEMPTS) + 1
                raise TfpmError(f"cannot download {url} in {attempts} attempts: {error}") from error
            pause = pauses.pop(0)
            log.warning("the download failed (%s); trying again in %g s", error, pause)
            time.sleep(pause)


def _attempt(url: str, path: Path) -> Download:
    # The checksum is fetched anew each time, since a new release may have come out meanwhile.
    published = _published_facts(url)
    checksum = hashlib.md5(usedforsecurity=False)
    with path.open("wb") as copy:
        for piece in _pieces_of(url):
            copy.write(piece)
            checksum.update(piece)

    size, md5 = path.stat().st_size, checksum.hexdigest()
    if published.size and published.size != str(size):
        raise _PassingError(f"{size} bytes came, and {_METALINK} says {published.size}")
    if published.md5 and published.md5.lower() != md5:
        raise _PassingError(f"its MD5 is {md5}, and {_METALINK} says {published.md5}")
    if not published.md5:
        log.warning("no %s beside the file gives its checksum, so it is not verified", _METALINK)
    # A query may hold a private token, and a manifest is read by everyone who uses the database.
    public_url, _, _ = url.partition("?")
    return Download(public_url, md5, verified=bool(published.md5), release=published.release)


def _published_facts(url: str) -> _Published:
    try:
        text = b"".join(_pieces_of(urljoin(url, _METALINK)))
    except _LastingError:
        return _Published()
    # Some servers answer a request for a missing file with a page, as if it had succeeded.
    if b"<metalink" not in text:
        return _Published()
    try:
        metalink = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise _PassingError(f"{_METALINK} is damaged or cut short") from error
    for file in metalink.iterfind("files/file", _METALINK_3):
        if file.get("name") == file_name_in(url):
            return _Published(
                release=_text_at(metalink, "version"),
                size=_text_at(file, "size"),
                md5=_text_at(file, "verification/hash[@type='md5']"),
            )
    return _Published()


def _text_at(element: ElementTree.Element, path: str) -> str | None:
    return element.findtext(path, "", _METALINK_3).strip() or None


def _pieces_of(url: str) -> Iterator[bytes]:
    """Yield a file's bytes, and sort the network's failures into passing and lasting ones."""
    try:
        with urllib.request.urlopen(url, timeout=_SECONDS_OF_SILENCE) as response:
            received = 0
            while piece := response.read(_BYTES_AT_A_TIME):
                received += len(piece)
                yield piece
            if received < int(response.headers.get("Content-Length", 0)):
                raise _PassingError("the transfer was cut short")
    except HTTPError as error:
        error.close()
        cause = f"the server answered {error.code} {error.reason}"
        is_servers_fault = error.code >= HTTPStatus.INTERNAL_SERVER_ERROR
        if is_servers_fault or error.code in _STATUSES_OF_A_BUSY_SERVER:
            raise _PassingError(cause) from error
        raise _LastingError(cause) from error
    except URLError as error:
        # A reason in words is an unknown scheme or an FTP server's refusal.
        is_network = isinstance(error.reason, OSError) and urlsplit(url).scheme != "file"
        if is_network:
            raise _PassingError(error.reason) from error
        raise _LastingError(error.reason) from error
    except (InvalidURL, ValueError) as error:
        raise _LastingError(error) from error
    except (OSError, HTTPException) as error:
        raise _PassingError(f"the transfer was cut short: {error}") from error
