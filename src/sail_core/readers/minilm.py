"""The default reader: MiniLM's vectors, read by small heads."""

import re

from msgspec.structs import replace

from sail_core.chat.reading import Reading, pack
from sail_core.readers.encoder import OnnxEncoder
from sail_core.readers.rules import RuleReader
from sail_core.rewards import statements


class MiniLmReader:
    """Reads English with the encoder."""

    name = "minilm-0"

    def __init__(self, encoder: OnnxEncoder) -> None:
        self._encoder = encoder

    def read(self, text: str) -> Reading:
        reading = RuleReader().read(text)
        claim, strength = statements.claim(text) or (None, 0)
        question = statements.open_question(text)
        return replace(
            reading,
            withheld=None,
            objects=statements.contests(text),
            agrees=bool(re.match(r"(?i)yes|yeah|yep|(?:i )?agree|true|exactly", text)),
            retracts=bool(re.search(r"(?i)\b(?:nvm|never ?mind|i was wrong)\b", text)),
            claim=claim,
            clarity=0.5 + strength / 10 if claim else 0.0,
            question=question,
            substance=0.9 if claim or question or reading.explains else 0.2,
            vector=pack(self._encoder.embed(text).sentence),
            reader=self.name,
        )
