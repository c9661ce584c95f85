import pytest

from sail_core.adapters import files
from sail_core.errors import InputError


def test_line_numbers_count_blank_lines(save):
    path = save("a.jsonl", "1\r\n\r\n  \r\n2")
    assert list(files.read_json_lines(path, int)) == [(1, 1), (4, 2)]


def test_a_unicode_line_separator_does_not_end_a_record(save):
    assert list(files.read_json_lines(save("a.jsonl", '"a\u2028b"'), str)) == [(1, "a\u2028b")]


def test_half_an_emoji_does_not_spoil_a_document(save):
    assert files.read_json(save("a.json", r'["cut \ud83d"]'), list[str]) == ["cut \ud83d"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "a.json: the file is empty"),
        ("[\n1,\n}", "a.json, line 3: not valid JSON"),
        ('["x"]', r"a.json: Expected `int`, got `str` - at `\$\[0\]`"),
        ("[" * 100_000, "nested too deeply"),
        ("[1]".encode("utf-16")[:-1], "utf-16.* is damaged"),
    ],
    ids=["empty", "broken", "wrong-type", "deep", "utf-16"],
)
def test_a_bad_document_is_named_with_its_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        files.read_json(save("a.json", content), list[int])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("words", ["Zoë", "5 £ or 3 €", "It’s 20 °C", "não é", "Søren på", "\x02a"])
def test_text_reads_the_same_however_windows_saved_it(save, words, encoding):
    text = f"{words}\n{{{words}\n" + "plain line\n" * 5000 + words
    assert files.read_text(save("a.log", text.replace("\n", "\r\n").encode(encoding))) == text


@pytest.mark.parametrize(
    "words", ["Zoë Müller", "it’s 👍", "Почему?", "重い石", "\u200e10:00\u202fPM"]
)
def test_a_stray_byte_leaves_the_other_lines_as_they_are(save, words):
    line = f"<ana> {words}\n"
    path = save("a.log", line.encode() + b"caf\xe9\n" + line.encode())
    assert files.read_text(path) == f"{line}café\n{line}"


def test_a_missing_file_is_an_input_error(tmp_path):
    with pytest.raises(InputError, match=r"gone\.txt: No such file"):
        files.read_text(tmp_path / "gone.txt")


def test_a_large_file_is_refused_before_its_first_line(save):
    with pytest.raises(InputError, match="larger than the limit of 10 bytes"):
        next(files.read_lines(save("a.log", "line\n" * 3), limit=10))


def test_an_endless_line_is_refused(save):
    with pytest.raises(InputError, match="line 2: past the limit"):
        list(files.read_lines(save("a.log", "short\n" + "x" * (files.MAX_LINE + 1))))


@pytest.mark.parametrize(
    "content",
    [
        'turn,my score\n1,"a, b"\n',
        "Turn;My Score;\n\n 1 ;a, b;\n;;\n",
        "sep=\t\nmy-score\tturn\na, b\t1",
        'Scores, by hand\n\nturn, my_score\n1, "a, b"\n',
    ],
)
def test_tables_read_alike_however_they_were_saved(save, content):
    rows = files.read_csv(save("a.csv", content), required=["turn", ("score", "my_score")])
    assert [row for _, row in rows] == [{"turn": "1", "my_score": "a, b"}]


def test_a_row_is_numbered_by_its_first_line(save):
    rows = files.read_csv(save("a.csv", 'title\na,b\n1,"x\ny"\n2\n'), required=["a"])
    assert list(rows) == [(3, {"a": "1", "b": "x\ny"}), (5, {"a": "2", "b": ""})]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n", "the file is empty"),
        ("a,c\n1,2\n", "the header has no column named b"),
        ("a,b,B\n", "line 1: two columns are named 'b'"),
        ("a,b\n1,one, two\n", "line 2: 3 cells under 2 columns"),
        ("a,b,\n1,one, two\n", "line 2: 3 cells under 2 columns"),
        ('a,b\n1,ok\n2,"never closed\n3,lost\n', "line 3: not valid CSV"),
    ],
)
def test_a_bad_table_is_named_with_its_cause(save, content, cause):
    with pytest.raises(InputError, match=cause):
        list(files.read_csv(save("a.csv", content), required=["a", "b"]))
