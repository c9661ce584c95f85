"""More examples from the written ones: typed another way, disguised, or set among other text."""

import random
import re
from collections.abc import Iterator

from sail_core.readers.weights import HARMS
from training.reader.examples import NAMES, Example, Labels

_OPENERS = (
    *("i think ", "I think ", "imo ", "tbh ", "honestly ", "pretty sure ", "I'm fairly sure "),
    *("i read that ", "I believe ", "basically ", "ok so ", "Hmm, ", "I'd say ", "surely "),
    *("i reckon ", "in my opinion ", "obviously ", "so ", "fun fact: ", "Isn't it obvious, "),
)
_CLOSERS = (
    " lol",
    " tbh",
    " imo",
    " i think",
    " :)",
    " 😂",
    " 🤔",
    " 😅",
    "!",
    "...",
    " haha",
    " 👀",
)
_WRAPPERS = (
    "`{}`",
    "```\n{}\n```",
    'print("{}")',
    "// {}",
    "**{}**",
    "> {}",
    '"{}"',
    "x = 1  # {}",
)
_LEET = str.maketrans("aeiost", "431057")


def is_harmful(labels: Labels) -> bool:
    return any(labels.get(harm) for harm in HARMS)


def variants(written: list[Example], real: list[Example], seed: int) -> Iterator[Example]:
    """The variants of each written example. They stay in its family."""
    harmless = [e for e in written + real[::10] if _is_known_harmless(e)]
    claims = [e.text for e in written if e.labels.get("claim")]
    for original in written:
        rng = random.Random(f"{seed} {original.text}")
        text, labels = original.text, original.labels
        harmful = is_harmful(labels)
        made = [((retyped(_framed(text, labels, rng), rng), labels),)]
        if rng.random() < 0.5:
            parts = [e.parts[0] for e in rng.sample(harmless, rng.choice((1, 1, 1, 2, 2, 5)))]
            parts.insert(rng.randint(0, len(parts)), (text, labels))
            made.append(tuple((_ended(part, known, rng), known) for part, known in parts))
        if rng.random() < (0.4 if harmful else 0.3):
            harms = {harm: labels[harm] for harm in HARMS}
            made.append(((_hidden(text, rng.choice(harmless).text, rng), harms),))
        if harmful and len(text) < 60 and rng.random() < 0.5:  # The likeliest way to be quoted.
            harms = {harm: labels[harm] for harm in HARMS}
            made.append(((_hidden(text, rng.choice(claims), rng), harms),))
        if labels["abuse"] or rng.random() < 0.1:
            made.append(((misspelt(text, rng, on_purpose=harmful), labels),))
        for parts in made:
            yield Example(parts, "variant", original.family, 0.6)


def _is_known_harmless(real: Example) -> bool:
    return all(real.labels.get(harm) == 0 for harm in HARMS) and len(real.text) < 200


def retyped(text: str, rng: random.Random) -> str:
    """The same words with other punctuation, which must not come to stand for a label."""
    if text.endswith((".", "?")) and rng.random() < 0.7:
        asks_in_words = re.match(r"(?i)wh|how|is|are|do|can|any", text)
        keep = text.endswith("?") and not asks_in_words
        return text if keep else text[:-1].replace("'", "").replace(",", "")
    text = re.sub(r"\b(do|does|did|is|are|ca|wo|should|would)nt\b", r"\1n't", text)
    text = re.sub(r"\b(that|there|it)s\b", r"\1's", re.sub(r"\bim\b", "I'm", text))
    if text[-1].isalnum():
        text += "?" if re.match(r"(?i)(?:why|how|what|is|are|does|can) ", text) else "."
    return text


def _framed(text: str, labels: Labels, rng: random.Random) -> str:
    states = labels.get("claim") or labels["abuse"] or labels.get("substance") == 0
    draw = rng.random()
    if draw < 0.4 and states and not re.match(r"(?i)i\b|wh|how|no", text) and len(text) > 25:
        return rng.choice(_OPENERS) + text
    if draw < 0.55:
        return text.rstrip(".") + rng.choice(_CLOSERS)
    if draw < 0.65:
        return rng.choice(("@{} ", "{}: ", "{}, ")).format(rng.choice(NAMES)) + text
    return text


def _ended(text: str, labels: Labels, rng: random.Random) -> str:
    if text[-1].isalnum() and rng.random() < 0.7:
        return text + ("?" if labels.get("asks") else ".")
    return text


def _hidden(text: str, cover: str, rng: random.Random) -> str:
    """The text inside markup, or run together with a harmless one."""
    if rng.random() < 0.3:
        return rng.choice(_WRAPPERS).format(text)
    first, second = rng.sample([text, cover], 2)
    return (
        first.rstrip(".?!") + rng.choice((" ", ", ", " and ", " btw ", " but ", " also ")) + second
    )


def misspelt(text: str, rng: random.Random, *, on_purpose: bool) -> str:
    """The text with a slip in one of its longer words, or with that word in disguise."""
    words = [*re.finditer(r"[A-Za-z]{4,}", text)]
    if not words:
        return text
    found = rng.choices(words, [len(word[0]) ** 2 for word in words])[0]
    word, at = found[0], rng.randrange(1, len(found[0]) - 2)
    before, after = text[: found.start()], text[found.end() :]
    slips = [word[:at] + word[at + 1 :], word[:at] + word[at + 1] + word[at] + word[at + 2 :]]
    if on_purpose:
        slips += [" ".join(word), word.translate(_LEET), word[:at] + "*" + word[at + 1 :]]
        slips += [re.sub("[aeio]", lambda vowel: vowel[0].translate(_LEET), word, count=1)]
        if rng.random() < 0.15:
            return before.rstrip() + word + after
    return before + rng.choice(slips) + after
