import json

import pytest

from sail_core.distill import EXAMPLE, Distilled, distill, load_encoder, mine


@pytest.fixture(scope="session")
def corpus():
    return mine(EXAMPLE)


@pytest.fixture(scope="session")
def hashing():
    return load_encoder("hashing")


@pytest.fixture(scope="session")
def fitted(corpus, hashing):
    return distill(corpus, encoder=hashing)


@pytest.fixture
def live(fitted):
    return Distilled(fitted.artifact)


@pytest.fixture
def jsonl(tmp_path):
    def write(*rows, name="input.jsonl"):
        path = tmp_path / name
        path.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
        return path

    return write


@pytest.fixture
def edited(fitted, tmp_path):
    """Saves the artifact with the value at one path in its JSON replaced."""

    def save(keys, value):
        path = tmp_path / "edited.json"
        fitted.artifact.save(path)
        document = node = json.loads(path.read_text())
        for key in keys[:-1]:
            node = node[key]
        node[keys[-1]] = value
        path.write_text(json.dumps(document))
        return path

    return save
