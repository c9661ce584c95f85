import json
import threading
from collections import Counter
from dataclasses import replace

import msgspec
import pytest

from sail_core.adapters.llm import ChatReply, ChatRequest
from sail_core.adapters.voice import DEFAULT_PROMPT
from sail_core.cli import main
from sail_core.errors import InputError, ModelError, UsageError
from sail_core.lab.coach import Cast, Settings, new_run_folder, read_cases, read_run, run_coach
from sail_core.lab.coach.cases import SHIPPED_CASES
from sail_core.theory import AskerArm, DiscourseArm
from tests.llm.servers import says, scripted_server

CASES = read_cases()
TRAIN = [case for case in CASES if case.split == "train"]
BETTER = "Name the detail."


class Troupe:
    """A student that is precise once told to be, and a grader that looks for that."""

    def __init__(self):
        self.heard = {part: [] for part in ("teacher", "student", "grader", "coach")}

    def hear(self, part, request):
        system, user = (message["content"] for message in request.messages)
        self.heard[part].append((system, user))
        return system, user

    def teacher(self, request):
        self.hear("teacher", request)
        return ChatReply(text="Why that precise one?")

    def student(self, request):
        system, user = self.hear("student", request)
        precise = system == BETTER or "tray A" in user
        return ChatReply(text="Why that precise one?" if precise else "Why that one?")

    def grader(self, request):
        _, user = self.hear("grader", request)
        return ChatReply(text="Fine.\nScore: 3" if "precise" in user else "Too vague.\nScore: 1")

    def coach(self, request):
        self.hear("coach", request)
        return ChatReply(text=f"```text\n{BETTER}\n```")

    @property
    def cast(self):
        return Cast(**{part: getattr(self, part) for part in self.heard})

    @property
    def calls(self):
        return sum(map(len, self.heard.values()))


@pytest.fixture
def troupe():
    return Troupe()


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    troupe, folder = Troupe(), tmp_path_factory.mktemp("run")
    return troupe, folder, run_coach(troupe.cast, CASES, folder)


def test_coaching_converges_and_holds_on_unseen_cases(finished):
    _, folder, run = finished
    assert (run.outcome.verdict, run.outcome.certified) == ("converged", True)
    assert run.outcome.prompt == BETTER
    assert run.outcome.gap.mean == 0
    assert run.outcome.gain.mean == pytest.approx(2 / 3)
    assert run.outcome.flagged == ("seedlings",)
    assert read_run(folder) == run


def test_the_bar_is_fixed_and_graded_afresh(finished):
    troupe, _, run = finished
    assert {system for system, _ in troupe.heard["teacher"]} == {DEFAULT_PROMPT}
    asked = Counter(user.rpartition("\n\n")[0] for _, user in troupe.heard["teacher"])
    assert {asked[case.prompt] for case in TRAIN} == {len(run.rounds)}


def test_the_coach_sees_reasons_and_no_held_out_case(tmp_path, troupe):
    def grader(request):
        quoted = request.messages[0]["content"].replace("\n", " ")
        return ChatReply(text=f"{quoted} {troupe.grader(request).text}")

    run_coach(replace(troupe.cast, grader=grader), CASES, tmp_path)
    ((_, feedback),) = troupe.heard["coach"]
    assert "Too vague." in feedback
    assert {case.split for case in CASES if case.checklist[0] in feedback} == {"train"}


def test_the_cheap_rule_calls_and_grades_the_teacher_once(tmp_path, troupe):
    run = run_coach(troupe.cast, CASES, tmp_path, settings=Settings(rule="cheap"))
    assert (run.outcome.verdict, run.outcome.certified, len(run.rounds)) == ("converged", False, 3)
    assert len(troupe.heard["teacher"]) == len(CASES)
    decoys = len(CASES) - len(TRAIN)
    assert len(troupe.heard["grader"]) == len(CASES) + len(troupe.heard["student"]) + decoys


@pytest.mark.parametrize("mark", [0, 3])
def test_a_grader_with_one_mark_for_everything_certifies_nothing(tmp_path, troupe, mark):
    cast = replace(troupe.cast, grader=lambda _: ChatReply(text=f"Score: {mark}"))
    outcome = run_coach(cast, CASES, tmp_path).outcome
    assert (outcome.verdict, outcome.certified) == ("undecided", False)
    assert "off-topic" in outcome.doubt
    assert len(outcome.flagged) == len(CASES)


@pytest.mark.parametrize(("failures", "verdict"), [(1, "converged"), (99, "undecided")])
def test_a_case_that_always_fails_is_not_waved_through(tmp_path, troupe, failures, verdict):
    faults = [OSError()] * failures

    def teacher(request):
        if faults and "acetone" in request.messages[1]["content"]:
            raise faults.pop()
        return troupe.teacher(request)

    cast = replace(troupe.cast, teacher=teacher)
    assert (
        run_coach(cast, CASES[4:8], tmp_path, settings=Settings(rule="cheap")).outcome.verdict
        == verdict
    )


def test_a_failed_coach_leaves_the_student_behind(tmp_path, troupe):
    cast = replace(troupe.cast, coach=lambda _: ChatReply(text=BETTER, finish_reason="length"))
    run = run_coach(cast, CASES, tmp_path, settings=Settings(rounds=3))
    assert (run.outcome.verdict, run.prompts) == ("behind", (DEFAULT_PROMPT,))
    assert "cut short" in run.rounds[1].note


def test_failures_stay_in_their_cells(tmp_path, troupe):
    def grader(request):
        if "pool size" in request.messages[1]["content"]:
            return ChatReply(text="Good.\nScore: 3", finish_reason="length")
        return troupe.grader(request)

    def silent_on(word, model):
        return lambda request: (
            ChatReply(text="No.") if word in request.messages[1]["content"] else model(request)
        )

    teacher, student = silent_on("acetone", troupe.teacher), silent_on("8443", troupe.student)
    cast = replace(troupe.cast, grader=grader, teacher=teacher, student=student)
    run = run_coach(cast, CASES, tmp_path, settings=Settings(rounds=3))
    cells = {cell.case: cell for cell in run.rounds[0].cells}
    assert cells["timeouts"].student.score is None
    assert "finish_reason='length'" in cells["timeouts"].student.reason
    assert cells["boiling"].gap is None, "a teacher's miss must not lower the bar"
    assert cells["ports"].student.score == 0
    assert len(run.rounds[0].trial.gaps) == len(TRAIN) - 2


def test_calls_run_in_parallel(tmp_path, troupe):
    pair = threading.Barrier(2, timeout=30)

    def teacher(request):
        pair.wait()
        return troupe.teacher(request)

    run = run_coach(replace(troupe.cast, teacher=teacher), CASES[:4], tmp_path, workers=2)
    assert all(len(played.trial.gaps) == 2 for played in run.rounds)


@pytest.mark.parametrize("stop", [("Round 1", 5), ("Round 2", 0), ("Held out, prompt 2", 3)])
def test_a_run_resumes_with_no_call_repeated(tmp_path, troupe, finished, stop):
    def interrupt(stage, done, total):
        if (stage, done) == stop:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_coach(troupe.cast, CASES, tmp_path, watch=interrupt)
    assert read_run(tmp_path).outcome is None
    assert run_coach(troupe.cast, CASES, tmp_path) == finished[2]
    assert troupe.calls == finished[0].calls


def test_an_outage_stops_the_run_where_it_can_resume(tmp_path, troupe, finished):
    def grader(request):
        raise OSError("unplugged")

    with pytest.raises(ModelError, match=r"grader: .*unplugged"):
        run_coach(replace(troupe.cast, grader=grader), CASES, tmp_path)
    assert run_coach(troupe.cast, CASES, tmp_path) == finished[2]


def test_a_run_cannot_resume_against_another_bar(troupe, finished):
    with pytest.raises(UsageError, match="other teacher"):
        run_coach(replace(troupe.cast, teacher=troupe.student), CASES, finished[1])
    with pytest.raises(UsageError, match="other cases"):
        run_coach(troupe.cast, CASES[1:], finished[1])


def test_run_ids_do_not_collide(tmp_path):
    assert len({new_run_folder(tmp_path) for _ in range(1000)}) == 1000


def test_the_shipped_cases_cover_each_move_in_each_split():
    seen = Counter((case.move.arm, case.split) for case in CASES)
    assert seen == {(a, s): 2 for a in (*AskerArm, *DiscourseArm) for s in ("train", "test")}
    assert {case.source for case in CASES} == {"model-written"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"role": "discourseDriver"}, "generation-effect"),
        ({"checklist": []}, "checklist"),
        ({"draft": " "}, "draft"),
        ({"checklsit": ["x"]}, "checklsit"),
    ],
)
def test_a_bad_case_is_refused_by_line(tmp_path, change, cause):
    good = msgspec.to_builtins(CASES[0])
    path = tmp_path / "cases.jsonl"
    path.write_text(f"{json.dumps(good)}\n{json.dumps(good | change)}")
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        read_cases(path)


def test_the_command_runs_and_shows_again_with_no_server(tmp_path, troupe, capsys):
    def respond(handler):
        sent = handler.body["messages"]
        request = ChatRequest(messages=sent, max_tokens=1, temperature=None, timeout=1)
        says(getattr(troupe, handler.body["model"])(request).text.replace("Too", "\x1b[2JToo"))(
            handler
        )

    cases = tmp_path / "cases.jsonl"
    cases.write_text("\r\n".join(SHIPPED_CASES.read_text("utf-8").splitlines()[:4]), "utf-8-sig")
    with scripted_server() as server:
        server.script = [respond]
        models = [f"--{part}={part}@{server.url}" for part in troupe.heard]
        options = [f"--runs={tmp_path}", f"--cases={cases}", "--rule=cheap", "--json"]
        assert main(["coach", *models, *options]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["outcome"]["prompt"] == BETTER
    assert main(["coach", "--show", result["folder"], "--reasons"]) == 0
    shown = capsys.readouterr().out
    for part in ("100/33", "Too vague.", f"+{BETTER}", "seedlings", "converged (uncertified)"):
        assert part in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize(
    "args", [[], ["--show=nowhere"], ["--teacher=a", "--student=b", "--rounds=1"]]
)
def test_bad_options_get_one_line(args, capsys):
    assert main(["coach", *args]) == 2
    assert capsys.readouterr().err.count("\n") == 1
