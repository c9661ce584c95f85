from pathlib import Path

from sail_core.readers.heads import Heads

RECORD = Path(__file__).parents[2] / "training" / "replies" / "reader-digest.txt"


def test_the_reward_heads_were_fitted_on_the_shipped_readers_findings():
    assert RECORD.read_text("utf-8").strip() == Heads.shipped().digest, (
        "the reader's heads have changed: run `python -m training.fit_rewards DATA_FOLDER`"
    )
