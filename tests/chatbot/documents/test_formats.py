import os

import docx
import pytest
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from chatbot.documents import folder as folder_module
from chatbot.documents.folder import File, find_files, read_file


def outline(path):
    passages, problems = read_file(File(path, path.name))
    assert problems == []
    return [(passage.title, passage.heading, passage.text) for passage in passages]


def test_markdown(folder):
    text = (
        "---\nlayout: page\n---\n# Shop\n\nOpen *daily*,\nall year.\n\n## Kettle\n\n### Care\n\n1. Fill\n2. Boil\n\n"
        "## Prices\n\n| Item | Price |\n|---|---|\n| Fan | 49 |\n\n```sh\n# not a heading\n```\n\n"
        "## 中文\n\n第一行\n第二行。"
    )
    assert outline(folder({"a.MD": "\ufeff" + text.replace("\n", "\r\n")}) / "a.MD") == [
        ("Shop", "", "Open daily, all year."),
        ("Shop", "Kettle > Care", "1. Fill\n2. Boil"),
        ("Shop", "Prices", "Item: Fan; Price: 49\n# not a heading"),
        ("Shop", "中文", "第一行第二行。"),
    ]


def test_the_file_gives_the_title_when_no_heading_stands_above_the_rest(folder):
    path = folder({"price_list.md": "# Fan\n\nCheap.\n\n# Lamp\n\nDear.\n\n# Closed on Sundays"}) / "price_list.md"
    assert outline(path) == [
        ("price list", "Fan", "Cheap."),
        ("price list", "Lamp", "Dear."),
        ("price list", "", "Closed on Sundays"),
    ]


def test_html_keeps_only_content_and_follows_its_declared_encoding(folder):
    page = (
        "<meta charset=gbk><title>商店</title><style>p{}</style><nav>Home</nav><h2>水壶</h2>"
        "<div>售价<b>269</b>元。<script>alert(1)</script><!-- old --><p>A &amp; B<br>C</p></div>"
        "<table><tr><td>容量<td>1.7升<tr><td>重量<td>1千克</table><h2>风扇</h2>安静。"
    )
    assert outline(folder({"a.html": page.encode("gbk")}) / "a.html") == [
        ("商店", "水壶", "售价269元。\nA & B\nC\n容量: 1.7升\n重量: 1千克"),
        ("商店", "风扇", "安静。"),
    ]


def test_text_is_unwrapped_and_its_headings_are_found(folder):
    text = (
        "Staff handbook\n==============\n\nHolidays\n\n"
        "Everyone who has worked here for a full year has a right to twenty-five\nWorking days of leave.\n\n"
        "Contact\nPhone: 1234\nRoom: 5\n"
    )
    assert outline(folder({"a.txt": text}) / "a.txt") == [
        (
            "Staff handbook",
            "Holidays",
            "Everyone who has worked here for a full year has a right to twenty-five Working days of leave.",
        ),
        ("Staff handbook", "Contact", "Phone: 1234\nRoom: 5"),
    ]


def test_docx(tmp_path):
    document = docx.Document()
    document.add_heading("Shop", 0)
    document.add_heading("Kettle", 1)
    document.add_paragraph("It costs 35 euros.")
    table = document.add_table(2, 3)
    for cell, text in zip(table._cells, ["Size", "Litres", "Kg", "S", "1", "0.9"], strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    assert outline(tmp_path / "a.docx") == [("Shop", "Kettle", "It costs 35 euros.\nSize: S; Litres: 1; Kg: 0.9")]


def test_pdf_has_headings_pages_and_whole_sentences(tmp_path):
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont("STSong-Light"))
    first = "The kettle keeps water at any temperature that you choose between forty and"
    pages = [
        ("Helvetica", [(24, "Shop"), (16, "Kettle"), (11, first), (11, "100 degrees.")]),
        ("STSong-Light", [(16, "风扇"), (11, "售价是379元。")]),
    ]
    canvas = Canvas(str(tmp_path / "a.pdf"))
    for font, lines in pages:
        for number, (size, line) in enumerate(lines):
            canvas.setFont(font, size)
            canvas.drawString(50, 750 - 30 * number, line)
        canvas.showPage()
    canvas.save()
    passages, _ = read_file(File(tmp_path / "a.pdf", "a.pdf"))
    assert [(passage.label, passage.text) for passage in passages] == [
        ("Shop > Kettle (a.pdf, page 1)", f"{first} 100 degrees."),
        ("Shop > 风扇 (a.pdf, page 2)", "售价是379元。"),
    ]


def test_a_scanned_pdf_is_named(tmp_path):
    canvas = Canvas(str(tmp_path / "scan.pdf"))
    canvas.rect(10, 10, 50, 50)
    canvas.save()
    assert "OCR" in read_file(File(tmp_path / "scan.pdf", "scan.pdf")).problems[0]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("faq.csv", '\ufeffOur FAQ\n\nQuestion;Answer\n\nOpen when?;"Daily; 9 to 5."\n'),
        ("faq.csv", "问题,答案\nOpen when?,Daily; 9 to 5.\n"),
        ("faq.jsonl", '{"Question": "Open when?", "answer": "Daily; 9 to 5.", "id": 1}\n'),
    ],
)
def test_faq(folder, name, content):
    assert outline(folder({name: content}) / name) == [("", "Open when?", "Daily; 9 to 5.")]


def test_a_bad_faq_row_is_named_and_the_rest_are_kept(folder):
    path = folder({"faq.jsonl": '{"question": "A?", "answer": 42}\n{broken\n{"question": "B?"}\n'}) / "faq.jsonl"
    passages, problems = read_file(File(path, path.name))
    assert [passage.text for passage in passages] == ["42"]
    assert [problem.split(": ")[1] for problem in problems] == ["Skipped line 2", "Skipped line 3"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.pdf", b"not a PDF", "damaged"),
        ("a.docx", b"not a zip", "damaged"),
        ("a.txt", "价格".encode("gbk"), "Save it as UTF-8"),
        ("a.txt", "price".encode("utf-16"), "Save it as UTF-8"),
        ("a.md", " \n", "no text"),
        ("a.csv", "name,price\nfan,49\n", "question, answer"),
        ("a.md", "long " * 100, "Split it"),
    ],
)
def test_an_unreadable_file_is_named_with_the_cause(folder, monkeypatch, name, content, cause):
    monkeypatch.setattr(folder_module, "MAX_FILE_BYTES", 400)
    passages, [problem] = read_file(File(folder({name: content}) / name, name))
    assert passages == [] and problem.startswith(f"{name}: ") and cause in problem


def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "a.txt")
    assert "not a regular file" in read_file(File(tmp_path / "a.txt", "a.txt")).problems[0]


def test_hidden_files_are_left_out_and_other_formats_are_named(folder):
    names = ["b/c.md", "a.txt", ".git/d.md", ".secret.txt", "~$a.docx", "e.png", "f.png"]
    files, problems = find_files([folder(dict.fromkeys(names, "text"))])
    assert [file.name for file in files] == ["a.txt", "b/c.md"]
    assert [problem.partition(":")[0] for problem in problems] == ["e.png and 1 more of its kind"]
