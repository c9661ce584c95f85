"""Web addresses, which people save and link in slightly different spellings."""

import re

_URL = re.compile(r"https?://(?:www\.)?([^/?#]+)([^?#]*)(\?[^#]*)?(#.*)?", re.IGNORECASE)


def page(url: str) -> str:
    """One spelling for a page, whatever its scheme, host's case, last slash or fragment."""
    match = _URL.fullmatch(url.strip())
    if match is None:
        return url.strip()
    host, path, query, _ = match.groups("")
    return f"https://{host.lower()}{path.rstrip('/')}{query}"
