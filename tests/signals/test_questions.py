import pytest

from sail_core.rewards.text import is_confused, is_question


@pytest.mark.parametrize(
    "text",
    [
        "Why is the sky blue?",
        "so the 7?",
        "x = 3?",
        "2 + 2 = ?",
        "really?no way",
        "本当？",
        "how do i start",
        "ok so what’s the plan",
        "ana, are you there",
        "user12 where u from",
        "anyone know a good book",
        "any ideas",
        "wanna try the next one",
        "is gravity a force",
        "I tried it twice. does it work for you",
        "which card did you pick",
        "hey sam how are you",
        "you mean `ls`?",
        "`ls`?",
        "have you seen https://example.org/a?",
        "this one, https://example.org/a?b=1?",
        "what do you mean by entropy?",
    ],
)
def test_a_question_is_one_with_or_without_its_mark(text):
    assert is_question(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "I know what you mean",
        "what a day",
        "what I meant is the other one",
        "how nice",
        "when I was small we had a dog",
        "do it now",
        "have a good one",
        "so am I",
        "we're there",
        "anyone can do that",
        "any card with a vowel must be turned",
        "4 is my pick",
        "my aunt, who lives in Leeds, is visiting",
        "> why is it so?\nthat was the question",
    ],
)
def test_question_words_in_a_statement_ask_nothing(text):
    assert not is_question(text)


@pytest.mark.parametrize(
    "text",
    [
        "see https://example.org/search?q=tides",
        "see https://example.org/rest/?",
        "see example.org/watch?v=abc",
        "[the page](https://example.org/a?b=1) has it",
        "use `a ? b : c` here",
        "```\nlet x = read()?;\nwhat is this?\n```",
        "```\nstill open?",
        "let x = read()?;",
        "x = ready ? a : b",
        "name = given ?? fallback",
        "user?.name is safe",
        "echo $? shows the status",
        "the pattern colou?r matches both",
        "SELECT * FROM t WHERE id = ?",
    ],
)
def test_a_mark_in_a_url_or_in_code_asks_nothing(text):
    assert not is_question(text)


@pytest.mark.parametrize(
    "text", ["what?", "huh??", "???", "wait, what?", "WHAT?!", "wat", "@bot huh?", "sorry?", "eh?"]
)
def test_a_baffled_noise_is_confusion_and_not_a_question(text):
    assert is_confused(text)
    assert not is_question(text)


@pytest.mark.parametrize(
    "text",
    [
        "i don't get it",
        "I still don’t really understand",
        "dont get it",
        "what do you mean",
        "i'm lost",
        "ok now I am a bit confused",
        "you lost me there",
        "no idea what you mean",
        "that makes no sense",
        "what are you talking about?",
        "this is so confusing",
    ],
)
def test_saying_so_is_confusion(text):
    assert is_confused(text)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "what is entropy?",
        "I see what you mean",
        "I'm not confused",
        "lost my keys again",
        "we lost the match",
        "I can't get it to work",
        "people often get confused by the second card",
        "oh now I get it",
        "`ls`?",
    ],
)
def test_other_talk_is_not_confusion(text):
    assert not is_confused(text)
