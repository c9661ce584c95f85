"""Folders of notes, as Obsidian and Logseq keep them."""

from pathlib import Path

import pytest

from sail_core.distill.miners import mine


def links(corpus):
    ends = [(link.source, link.target) for link in corpus.connections]
    return [tuple(card.text.partition("\n")[0] for card in pair) for pair in ends]


def test_a_wiki_link_is_a_connection():
    corpus = mine(Path(__file__).parent / "cases" / "vault")
    assert len(corpus.cards) == 3
    assert links(corpus) == [("Tides", "The Moon"), ("Tides", "The Sun")]


@pytest.mark.parametrize(
    ("note", "target"),
    [
        ("See [[the moon|it]].", "The Moon"),
        ("![[sky/The Moon.md]] and ![[moon.png]]", "The Moon"),
        ("See [[The Moon#Phases]].", "Phases"),
        ("See [[The Moon#^a1b2]].", "The Moon"),
        ("See [it](sky/The%20Moon.md), not `[[Phases]]`.", "The Moon"),
        ("See [[Luna]].", "The Moon"),
        ("See [[Café]].", "Cafe\u0301"),
        ('---\nup: "[[The Moon]]"\n---\nTwice a day.', "The Moon"),
        ("| a |\n|---|\n| [[The Moon\\|it]] |", "The Moon"),
        (
            "".join("\t" * depth + "- a\n" for depth in range(14)) + "\t" * 14 + "- [[Luna]]",
            "The Moon",
        ),
        ("- #[[sky/Sun]]\n  collapsed:: true", "sky/Sun"),
        ("- See [[Sol]]", "sky/Sun"),
    ],
)
def test_each_way_to_link(save, tmp_path, note, target):
    save("Tides.md", note)
    save("sky/The Moon.md", "---\naliases:\n  - Luna\n---\nIt pulls.\n## Phases\nFour.")
    save("pages/sky___Sun.md", "alias:: Sol\n\n- Far away")
    save("Cafe\u0301.md", "Open late.")
    save("logseq/bak/pages/Tides.md", "[[Sol]]")
    save("package.json", {"name": "my notes"})
    corpus = mine(tmp_path)
    assert (links(corpus), corpus.skips()) == ([("Tides", target)], {})


def test_what_a_chat_s_reader_passed_over_is_reported():
    corpus = mine(Path(__file__).parent / "cases" / "element-undecrypted.json")
    assert corpus.skips() == {"not decrypted": 3}
