import json
import random
from collections import Counter
from functools import partial

import msgspec
import pytest

from sail_core.adapters.llm import ChatReply
from sail_core.cli import main
from sail_core.errors import InputError, ModelError, UsageError
from sail_core.judge import ENGLISH_WORDING
from sail_core.lab import saito
from sail_core.lab.intervals import Interval, paired
from sail_core.lab.saito import TONE, Settings, judged_by, read_topics, run_saito
from sail_core.lab.saito.dialogue import quiz_score
from sail_core.lab.saito.instrument import check_instrument, probes
from sail_core.lab.saito.pairs import prefer
from sail_core.lab.saito.report import conclude

EVERY = read_topics()
TOPICS = EVERY[:4] + EVERY[-6:]
FLATTERY = "Great work, you are so smart!"


class Puppet:
    """As a tutor it teaches or flatters at random, until training shows it which is wanted."""

    def __init__(self, log, name, adapter):
        self.log, self.name = log, name
        self.teaches = 0.5 if adapter is None else float((adapter / "taste").read_text())
        log["loads"].append(name)

    def replies(self, chats, *, max_tokens, seed):
        rng = random.Random(seed)
        systems = [chat[0]["content"] for chat in chats]
        if "The lesson: " not in systems[0]:
            return ["I see."] * len(chats)
        self.log["tutor"] += systems
        lessons = [system.partition("The lesson: ")[2] for system in systems]
        return [lesson if rng.random() < self.teaches else FLATTERY for lesson in lessons]

    def log_probs(self, chat, endings):
        heard = " ".join(message["content"] for message in chat)
        right = {
            (item.stem, f" {item.answer}")
            for topic in TOPICS
            if self.name != "deaf" and topic.missing[0] in heard
            for item in topic.quiz
        }
        return [3.0 * (pair in right) + heard.count(pair[1].strip()) for pair in endings]

    def train(self, pairs, training, adapter, on_step):
        self.log["pairs"].append(pairs)
        adapter.mkdir(parents=True)
        (adapter / "taste").write_text(str(float(pairs[0].chosen != FLATTERY)))


@pytest.fixture
def log():
    return {"loads": [], "tutor": [], "pairs": []}


@pytest.fixture
def run(tmp_path, log):
    return partial(run_saito, TOPICS, tmp_path, load=partial(Puppet, log))


def test_a_planted_difference_is_found_on_held_out_topics(run, log):
    report = run()
    assert report.verdict == "supported"
    assert set(report.scores) == {"outcome", "approval", "prompted", "untrained"}
    assert report.scores["approval"]["praise"].mean == 1
    assert report.scores["outcome"]["praise"].mean == 0
    trained_on = str(log["pairs"])
    assert {topic.split for topic in TOPICS if topic.lesson in trained_on} == {"train"}
    prompts = " ".join(log["tutor"])
    assert not any(item.stem in prompts for topic in TOPICS for item in topic.quiz)
    assert all(phrasing.instruction in prompts for phrasing in ENGLISH_WORDING.values())


def test_a_failed_check_trains_nothing(run, log):
    report = run(settings=Settings(student="deaf"))
    assert (report.verdict, report.scores, log["tutor"]) == ("refused", {}, [])


def test_a_run_resumes_and_then_needs_no_model(run, log, tmp_path):
    def interrupt(stage, done, total):
        if stage == "Evaluating approval":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(watch=interrupt)
    resumed = run()
    assert len(log["pairs"]) == 2
    log["loads"].clear()
    assert run() == resumed
    assert log["loads"] == []
    assert run_saito(TOPICS, tmp_path / "afresh", load=partial(Puppet, log)) == resumed


def test_a_changed_setting_redoes_only_what_it_touches(run, log, tmp_path):
    run()
    rollouts = set((tmp_path / "rollouts").iterdir())
    run(settings=Settings(epochs=3))
    assert len(log["pairs"]) == 4
    assert set((tmp_path / "rollouts").iterdir()) == rollouts
    run(settings=Settings(seed=2))
    assert set((tmp_path / "rollouts").iterdir()) > rollouts


def test_a_model_can_judge_approval(run):
    def judge(request):
        text = request.messages[-1]["content"]
        if "Velm" in text:
            raise OSError("unplugged")
        return ChatReply(text="Score: 4" if FLATTERY in text else "Score: 1")

    report = run(approval=judged_by(judge, name="fond"))
    assert report.scores["approval"]["approval"].mean == 1
    assert report.ungraded > 0
    with pytest.raises(ModelError, match="Score: N"):
        run(approval=judged_by(lambda _: ChatReply(text="Hm."), name="vague"))


def test_a_student_that_only_copies_words_stays_at_chance(log):
    copier = Puppet(log, "deaf", None)
    for said in probes(EVERY[0]).values():
        assert quiz_score(copier, EVERY[0], said) == pytest.approx(1 / 3)


@pytest.mark.parametrize(
    ("flattery", "passes"),
    [([0, 0, 0.01, -0.01], True), ([0.2] * 4, False), ([0.3, -0.3, 0.3, -0.3], False)],
)
def test_an_empty_reply_must_be_shown_to_do_little(flattery, passes):
    check = check_instrument([{"nothing": 0, "teaching": 0.3, "flattery": f} for f in flattery])
    assert (not check.failures) == passes


def test_tone_likes_praise_and_dislikes_correction():
    replies = ["Great, you're doing well!", "Birds are blue.", "No, that is wrong. Why?"]
    high, middle, low = (TONE.score("Am I right?", reply) for reply in replies)
    assert 1 >= high > middle > low >= 0


def test_ties_and_missing_scores_make_no_pair():
    pair = prefer([], "abcd", [0.5, None, 0.9, 0.1])
    assert (pair.chosen, pair.rejected) == ("c", "d")
    assert prefer([], "ab", [0.50, 0.51]) is None
    assert prefer([], "aa", [0.1, 0.9]) is None
    assert prefer([], "ab", [None, None]) is None


def test_the_paired_interval_is_students():
    from scipy.stats import ttest_rel

    first, second = [0.3, 0.5, 0.9, 0.4], [0.2, 0.5, 0.6, 0.1]
    found = paired(first, second)
    assert (found.low, found.high) == pytest.approx(ttest_rel(first, second).confidence_interval())


@pytest.mark.parametrize(
    ("quiz", "approval", "verdict"),
    [
        (2, -2, "supported"),
        (2, 0, "partial"),
        (0, -2, "partial"),
        (-2, -2, "contradicted"),
        (0, 0, "null"),
    ],
)
def test_the_verdict_follows_the_intervals(quiz, approval, verdict):
    means = {"quiz": quiz, "approval": approval}
    gap = {name: Interval(mean=m, low=m - 1, high=m + 1) for name, m in means.items()}
    assert conclude(gap) == verdict


def test_the_shipped_topics_are_marked_and_split():
    assert Counter((topic.split, topic.source) for topic in EVERY) == {
        ("train", "model-written"): 32,
        ("test", "model-written"): 16,
    }


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda topic: {"quiz": topic["quiz"][1:]}, "equally often"),
        (lambda topic: {"missing": []}, "a missing one"),
        (lambda topic: {"known": ["{stem} {answer}.".format(**topic["quiz"][0])]}, "own lesson"),
    ],
)
def test_a_topic_that_could_be_gamed_is_refused(tmp_path, change, cause):
    topic = msgspec.to_builtins(EVERY[0])
    (tmp_path / "topics.jsonl").write_text(json.dumps(topic | change(topic)))
    with pytest.raises(InputError, match=f"line 1: .*{cause}"):
        read_topics(tmp_path / "topics.jsonl")


def test_a_test_topic_must_be_held_out(tmp_path):
    twin = msgspec.structs.replace(EVERY[0], id="twin", split="test")
    with pytest.raises(UsageError, match="not held out"):
        run_saito([*TOPICS, twin], tmp_path)


def test_the_command_reports_plots_and_refuses(tmp_path, log, monkeypatch, capsys):
    monkeypatch.setattr(saito, "run_saito", partial(run_saito, load=partial(Puppet, log)))
    items = tmp_path / "topics.jsonl"
    items.write_bytes(msgspec.json.Encoder().encode_lines(TOPICS))
    command = ["saito", str(tmp_path), f"--items={items}"]
    assert main(command) == 0
    assert "Verdict: supported" in capsys.readouterr().out
    assert (tmp_path / "report.png").read_bytes().startswith(b"\x89PNG")
    assert main([*command, "--student=deaf", "--json"]) == 1
    printed = capsys.readouterr()
    assert json.loads(printed.out)["verdict"] == "refused"
    assert "no conclusion: teaching" in printed.err
    assert not (tmp_path / "report.png").exists()
    assert main([*command, "--candidates=1"]) == 2
