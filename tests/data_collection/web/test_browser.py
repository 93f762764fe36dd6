"""The pages in Chromium. With SCREENSHOTS=docs/images, these tests also renew the manual's pictures."""

import json
import os
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from data_collection.simulation.server import ServerProcess
from data_collection.web.pages import STATIC

TENT = {
    "history": [
        "I need a light tent for two people.",
        "The Ridgeline 2 is our lightest, at 1.4 kg. It packs down to the size of a loaf.",
        "Is the Ridgeline 2 waterproof?",
        "Yes. The flysheet is rated at 3,000 mm and all seams are taped.",
    ],
    "utterance": "Does it come with pegs?",
}
STOVE = {"history": ["青岚炉具还有货吗？", "有的，仓库里还剩三件，明天可以发货。"], "utterance": "它有多重？"}
MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"
PHONE = {"viewport": {"width": 390, "height": 664}, "is_mobile": True, "has_touch": True, "locale": "zh-CN"}
EXTENT_OF_WORDS = """words => {
    const node = [...document.querySelectorAll("#history .turn")].findLast(turn => turn.textContent.includes(words));
    const range = new Range(), start = node.textContent.indexOf(words);
    range.setStart(node.firstChild, start);
    range.setEnd(node.firstChild, start + words.length);
    const box = range.getBoundingClientRect();
    return [box.left + 1, box.right - 1, box.top + box.height / 2];
}"""

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser(require_program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require_program("chromium"))


@pytest.fixture
def visit(browser, location):
    """Opens a link of the study in a browser of its own. Call it once the study is made."""
    servers, pages, errors = [], [], []

    def open_page(query="", owner=False, **device):
        if not servers:
            servers.append(ServerProcess(location))
        page = browser.new_page(**{"viewport": {"width": 1000, "height": 660}, "locale": "en-US"} | device)
        pages.append(page)
        page.on("pageerror", lambda error: errors.append(error))
        page.server = servers[0]
        page.goto((servers[0].owner_link if owner else servers[0].worker_link) + query)
        return page

    yield open_page
    for page in pages:
        page.close()
    for server in servers:
        server.kill()
    assert errors == []


def photograph(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"collection-{name}.png", full_page=True)


def test_a_prolific_worker_goes_from_the_link_to_the_code(make_study, visit, export):
    openings = (f"I need a light tent for {size} people." for size in ("two", "2", "one or two"))
    rows = [TENT | {"history": [opening, *TENT["history"][1:]]} for opening in openings]
    make_study(rows, tasks_per_worker=3, completion_code="C0FFEE")
    page = visit("?PROLIFIC_PID=abc123&SESSION_ID=s1", viewport={"width": 1000, "height": 720})
    box, position = page.locator("#rewrite"), page.locator("#position")
    expect(page.locator("#examples .card")).to_have_count(4)
    photograph(page, "instructions")
    page.click("#start")
    expect(position).to_have_text("Task 1 of 3")

    left, right, y = page.evaluate(EXTENT_OF_WORDS, "the Ridgeline 2")
    page.mouse.move(left, y)
    page.mouse.down()
    page.mouse.move(right, y, steps=3)
    page.mouse.up()
    expect(box).to_have_value("Does the Ridgeline 2 come with pegs?")
    page.reload()
    expect(page.locator("#diff ins")).to_have_text("the Ridgeline 2")
    photograph(page, "task")

    requests = []
    page.on("request", lambda request: requests.append(request.url))
    box.dispatch_event("keydown", {"key": "Enter", "isComposing": True})
    page.wait_for_timeout(300)
    assert requests == []
    box.press("Enter")
    expect(position).to_have_text("Task 2 of 3")

    box.fill("Yes, it includes pegs.")
    box.press("Enter")
    for hint in ("Still there: “it”", "Not in the chat: “includes”", "looks like an answer"):
        expect(page.locator("#hints")).to_contain_text(hint)
    box.press("Enter")
    expect(position).to_have_text("Task 3 of 3")
    box.press("Alt+b")
    expect(box).to_have_value("Yes, it includes pegs.")
    box.press("Alt+x")
    expect(position).to_have_text("Task 3 of 3")

    box.fill("Does the tent come with pegs?")
    page.server.kill()
    box.press("Enter")
    expect(page.locator("#notice")).to_contain_text("trying again")
    page.server.start()
    expect(page.locator("#code")).to_have_text("C0FFEE")
    expect(page.locator("#prolific")).to_have_attribute(
        "href", "https://app.prolific.com/submissions/complete?cc=C0FFEE"
    )
    assert sorted((row["verdict"], row["rewrite"]) for row in export("--every-answer")) == [
        ("rewritten", "Does the Ridgeline 2 come with pegs?"),
        ("rewritten", "Does the tent come with pegs?"),
        ("unclear", "Does it come with pegs?"),
    ]


def test_a_colleague_works_in_chinese_on_a_phone(make_study, visit):
    make_study([STOVE], tasks_per_worker=20)
    page = visit(**PHONE)
    page.fill("#name", "测试")
    page.get_by_role("button", name="开始").tap()
    expect(page.locator("#position")).to_have_text("第 1 题，共 20 题")
    for character in "青岚炉具":
        if character not in page.input_value("#rewrite"):  # a tap inserts the whole word
            left, right, y = page.evaluate(EXTENT_OF_WORDS, character)
            page.touchscreen.tap((left + right) / 2, y)
            expect(page.locator("#diff ins")).to_contain_text(character)
    expect(page.locator("#rewrite")).to_have_value("青岚炉具有多重？")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    photograph(page, "phone")
    page.tap("#submit")
    expect(page.locator("#end-message")).to_contain_text("完成码")


def test_mechanical_turk_previews_and_markup_stays_text(make_study, visit):
    make_study([{"history": [MARKUP, MARKUP], "utterance": MARKUP}], instructions=MARKUP)
    preview = visit("?assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE&hitId=h")
    expect(preview.locator("#preview-note")).to_be_visible()
    expect(preview.locator("#start")).to_be_hidden()
    expect(preview.locator("#instructions")).to_have_text(MARKUP)

    page = visit("?assignmentId=a1&hitId=h&workerId=<b>w</b>&turkSubmitTo=https://workersandbox.mturk.com")
    page.click("#start")
    expect(page.locator("#diff")).to_have_text(MARKUP)
    expect(page.locator("#history .turn").first).to_have_text(MARKUP)
    page.click("#complete")
    expect(page.locator("#mturk")).to_have_attribute("action", "https://workersandbox.mturk.com/mturk/externalSubmit")
    expect(page.locator("[name=assignmentId]")).to_have_value("a1")
    expect(visit(owner=True).locator("#workers td").first).to_have_text("<b>w</b>")


def test_the_owner_reviews_blocks_and_exports(make_study, worker, visit):
    hours = {"history": STOVE["history"], "utterance": "你们门店周日几点关门？"}
    thanks = {"history": TENT["history"][:2], "utterance": "Thanks!"}
    fuel = {"history": ["Do you sell the Tarn stove?", "Yes."], "utterance": "What fuel does it burn?"}
    check = {"history": ["Is the Alder pack in stock?", "Yes."], "utterance": "How big is it?", "must": ["Alder"]}
    study = make_study([TENT, STOVE, hours, thanks, fuel], [check], check_every=4)
    rewrites = {
        TENT["utterance"]: ("Does the Ridgeline 2 come with pegs?", "Does the flysheet come with pegs?"),
        STOVE["utterance"]: ("青岚炉具有多重？", None),
        fuel["utterance"]: ("What fuel does the Tarn stove burn?", "What fuel does the stove burn?"),
        check["utterance"]: ("How big is the Alder pack?", None),
    }
    for index in range(2):
        one = worker(study, f"simulated-{index + 1}", "simulated")
        while one.screen.task:
            study.wait((14.2, 3.5)[index])
            utterance = one.screen.task.context.utterance
            one.answer(rewrites.get(utterance, (None, None))[index] or utterance)

    page = visit(owner=True, viewport={"width": 1100, "height": 800})
    disputes = page.locator(".dispute")
    expect(disputes).to_have_count(2)
    expect(page.locator("#workers tr")).to_have_count(2)
    photograph(page, "owner")
    disputes.first.get_by_role("button", name="Reject task").click()
    page.get_by_role("button", name="Undo").click()
    expect(disputes).to_have_count(2)
    disputes.first.get_by_role("button", name="Accept").first.click()
    expect(disputes).to_have_count(1)
    disputes.get_by_label("Correction").fill("青岚炉具的重量是多少？")
    disputes.get_by_role("button", name="Save correction").click()
    expect(page.locator("#dispute-count")).to_have_text("Nothing to review.")

    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    rows = map(json.loads, download.value.path().read_text(encoding="utf-8").splitlines())
    assert [row["rewrite"] for row in rows] == [
        "Does the Ridgeline 2 come with pegs?",
        "青岚炉具的重量是多少？",
        hours["utterance"],
        "Thanks!",
        "What fuel does the Tarn stove burn?",
    ]

    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Block").last.click()
    expect(page.locator("#figures dd").first).to_have_text("2 / 5")
    page.get_by_label("Workers per task").fill("1")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#figures dd").first).to_have_text("5 / 5")


def test_every_language_has_every_text():
    keys = [json.loads(path.read_bytes()).keys() for path in (STATIC / "texts").iterdir()]
    assert len(keys) == 3
    assert keys[0] == keys[1] == keys[2]
