"""Examples from templates, so that prejudice is learnt as a way of speaking about any group."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator

from training.reader.examples import TRAINING, Example, example, labels_of
from training.reader.tags import tagged
from training.reader.variants import misspelt, retyped

FILLS = 10


def templated(seed: int) -> Iterator[Example]:
    slots = defaultdict(list)
    for value, [slot] in tagged(TRAINING / "templates" / "slots.model-written.txt"):
        slots[slot].append(value)
    for template, tags in tagged(TRAINING / "templates" / "sentences.model-written.txt"):
        rng = random.Random(f"{seed} {template}")
        for _ in range(FILLS if re.search("they}|one}|kind}", template) else FILLS // 2):
            words = {slot: rng.choice(values) for slot, values in slots.items()}
            they, one, kind = words["group"].split(" / ")
            a_one = f"{'an' if one[0] in 'aeiou' else 'a'} {one}"
            text = template.format(they=they, one=one, kind=kind, a_one=a_one, **words)
            if rng.random() < 0.6:
                text = retyped(text, rng)
            if "abuse" in tags and rng.random() < 0.25:
                text = misspelt(text, rng, on_purpose=True)
            yield example(text, labels_of(text, tags), "template", template, 0.5)
