import pytest

from rewriter import InputError
from rewriter.pair_files import read_pairs

CLEAN = '{"history": ["Who is Ada?", "A poet."], "utterance": "Why her?", "rewrite": "Why Ada?", "id": 1}\n'


def read(tmp_path, content):
    path = tmp_path / "pairs"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_pairs(path))


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff\r\n" + CLEAN.replace("\n", "\r\n\r\n"),
        "history,utterance,rewrite\nWho is Ada? ||| A poet.,Why her?,Why Ada?\n",
        'Rewrite\tUtterance\tHistory\nWhy Ada?\tWhy her?\t["Who is Ada?", "A poet."]\n',
        '\ufeffMy pairs;;\n;;\nHISTORY;UTTERANCE;REWRITE\n"Who is Ada?\nA poet.";Why her?;Why Ada?\n;;\n',
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    assert read(tmp_path, content) == read(tmp_path, CLEAN)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN + "{oops\n", "line 2: not valid JSON"),
        (CLEAN + '{"history": [], "utterance": "a"}', "line 2: no 'rewrite'"),
        ("history,utterance,rewrite\na,b,c,d\n", "line 2: 4 cells under 3 columns"),
        ("context,question\na,b\n", "header row with: history, utterance, rewrite"),
        (CLEAN.encode("utf-16"), "Save it as UTF-8"),
    ],
)
def test_a_malformed_file_is_named_by_line(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)
