"""The one guard on where code may be sent: to this machine, unless the user allows more."""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import ip_address, ip_network
from typing import TYPE_CHECKING, Literal
from urllib.parse import urlsplit

from codewhere.errors import CodewhereError
from codewhere.settings import Settings

if TYPE_CHECKING:
    import httpx2

Reach = Literal["loopback", "private", "public"]

ENCRYPTED = frozenset({"https", "bolt+s", "bolt+ssc", "neo4j+s", "neo4j+ssc"})
PRIVATE_NETWORKS = ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "fc00::/7")
PRIVATE_DOMAINS = (".local", ".lan", ".internal", ".home.arpa")
# Narrow enough that every client's parser finds the same host in it as ours.
ADDRESS = r"[A-Za-z][A-Za-z0-9+]*://([\w.-]+|\[[0-9A-Fa-f:.]+\])(:\d{1,5})?(/[!-~]*)?"


def check_address(url: str, setting: str, settings: Settings) -> Reach:
    """Raise unless code may go to `url`, which came from `setting`. Looks up no name, opens no connection.

    A client must then keep to that address: no redirects, and no proxy for loopback.
    """
    try:
        parts = urlsplit(url)
        valid = re.fullmatch(ADDRESS, url, re.ASCII) and parts.port != 0
    except ValueError:
        valid = False
    if not valid:  # The address is not quoted, as it may hold a password.
        hint = "Write it as scheme://host:port/path, with no user name or password."
        raise CodewhereError("bad_setting", f"{setting} is not set to an address.", hint)
    reach = _reach(parts.hostname or "")
    if reach != "loopback":
        require_consent(f"{setting} names {parts.hostname}, which is not this machine", settings)
    if reach == "public" and parts.scheme not in ENCRYPTED:
        raise CodewhereError(
            "insecure_address",
            f"{setting} would send code to {parts.hostname} unencrypted.",
            "Use https or another TLS scheme. A machine on your own network can go by its private IP.",
        )
    return reach


def require_consent(reason: str, settings: Settings) -> None:
    if not settings.allow_remote:
        hint = "Set CODEWHERE_ALLOW_REMOTE=1 if code, paths and symbol names may be sent there."
        raise CodewhereError("remote_not_allowed", f"{reason}.", hint)


def http_client(url: str, setting: str, settings: Settings) -> "httpx2.Client":
    """A client for paths below `url`. It follows no redirect, and uses a proxy only to tunnel https out."""
    reach = check_address(url, setting, settings)
    if not url.lower().startswith(("http://", "https://")):
        raise CodewhereError("bad_setting", f"{setting} is not an HTTP address.", "Start it with http(s)://.")
    import httpx2

    try:
        tunnel = reach != "loopback" and url.lower().startswith("https")
        return httpx2.Client(base_url=url, follow_redirects=False, trust_env=tunnel)
    except (httpx2.InvalidURL, ValueError, ImportError, OSError) as error:
        problem = f"Cannot use {setting} ({type(error).__name__})."
        raise CodewhereError("bad_setting", problem, "Check it and your proxy variables.") from None


def retry_after(headers: Mapping[str, str]) -> float:
    """Return the wait that a service asks for, as seconds or as a date (RFC 9110, 10.2.3)."""
    from email.utils import parsedate_to_datetime

    value = headers.get("retry-after", "")
    with suppress(ValueError):
        return float(value)
    with suppress(ValueError):
        return parsedate_to_datetime(value).timestamp() - time.time()
    return 0


def _reach(host: str) -> Reach:
    try:
        address = ip_address(host)
    except ValueError:
        if host == "localhost":
            return "loopback"
        # A bare number is another spelling of an IP address, not a neighbour's name.
        is_neighbour = "." not in host and host[0].isalpha()
        return "private" if is_neighbour or host.endswith(PRIVATE_DOMAINS) else "public"
    address = getattr(address, "ipv4_mapped", None) or address
    if address.is_loopback:
        return "loopback"
    return "private" if any(address in ip_network(network) for network in PRIVATE_NETWORKS) else "public"
