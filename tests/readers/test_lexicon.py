"""The words that the screen knows by their spelling."""

from sail_core.readers import lexicon
from sail_core.readers.default import default_encoder


def test_no_common_word_is_taken_for_a_misspelling_of_a_listed_one():
    listed = lexicon.GROUPS | lexicon.SLURS | lexicon.ALARMS | lexicon.SWEARING
    encoder = default_encoder()
    slips = (word for word in lexicon._KIND_OF.keys() - listed if word.isalpha())
    assert sorted(word for word in slips if len(encoder.tokenize(word)) == 1) == []
