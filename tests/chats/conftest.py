import json
from pathlib import Path

import pytest


@pytest.fixture
def samples():
    return Path(__file__).parent / "samples"


@pytest.fixture
def save(tmp_path):
    """Writes bytes or text as they are, and anything else as JSON."""

    def write(name, content):
        if not isinstance(content, bytes):
            content = (content if isinstance(content, str) else json.dumps(content)).encode()
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        return path

    return write
