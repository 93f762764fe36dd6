import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

from rewriter.pair_files import read_pairs
from tests.chatbot.stubs import STUB_CHAT, serving

MARKUP = (
    '<img src="/planted.png" onerror="window.ran=1"><script>window.ran=1</script>'
    " ![x](/planted.png) **bold** ${window.ran=1} {{value}} `@children`"
)

expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """The demo's working folder and its temporary folder."""
    return tmp_path_factory.mktemp("demo")


@pytest.fixture(scope="module")
def url(home):
    with serving([*STUB_CHAT, "--demo", "--no-browser"], home) as url:
        yield url
    assert not list(home.glob("rewriter-demo-*"))


@pytest.fixture(scope="module")
def browser(require_program):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require_program("chromium"))


@pytest.fixture
def visit(browser, url):
    """Opens the demo as a new visitor. No page may ask another host for anything, or run planted markup."""
    pages, requests, errors = [], [], []

    def open_page(width=1100):
        page = browser.new_page(viewport={"width": width, "height": 800}, locale="en-US")
        pages.append(page)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        page.goto(url)
        expect(page.locator(".hint")).to_be_visible(timeout=60_000)
        return page

    yield open_page
    assert [page.evaluate("window.ran") for page in pages] == [None] * len(pages)
    for page in pages:
        page.close()
    assert [address for address in requests if not address.startswith((url, "data:")) or "planted" in address] == []
    assert errors == []


def ask(page, text):
    """The new exchange, once it is answered."""
    count = page.locator(".exchange").count()
    page.get_by_label("Your message").fill(text)
    page.get_by_label("Your message").press("Enter")
    exchange = page.locator(".exchange").nth(count)
    expect(exchange.locator(".turn")).to_have_text(text)
    expect(exchange).to_be_visible()
    expect(exchange.get_by_text("…", exact=True)).to_have_count(0)
    return exchange


def upload(page, *paths):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Upload your documents").click()
    chooser.value.set_files(paths)


@pytest.mark.parametrize("width", [1100, 360])
def test_a_follow_up_is_explained_and_compared(visit, width):
    page = visit(width)
    ask(page, "What is the Breeze fan?")
    exchange = ask(page, "How much does it cost?")
    expect(exchange.locator("del")).to_have_text("it")
    expect(exchange.locator("ins")).to_have_text("Breeze fan")
    expect(exchange.locator(".origin")).to_contain_text("from answer 1: The Breeze fan")
    expect(exchange.locator(".figures")).to_contain_text("confidence 80%")
    expect(exchange.locator(".with .text")).to_have_text("It costs 49 euros.")
    expect(exchange.locator(".without .text")).not_to_have_text("It costs 49 euros.")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.get_by_label("Side by side").uncheck()
    expect(page.locator(".without")).to_have_count(0)
    page.get_by_role("button", name="梅西", exact=True).click()
    expect(page.locator(".with .text").nth(1)).to_have_text("他获得过八次金球奖。")
    page.get_by_role("button", name="New conversation").click()
    expect(page.locator(".exchange")).to_have_count(0)


def test_uploads_stay_text_and_stay_with_their_visitor(visit, folder, home):
    root = folder({"<img src=planted.png>.txt": f"The zeppelin password is {MARKUP}.", "<b>broken.pdf": "broken"})
    owner, other = visit(), visit()
    upload(owner, *root.iterdir())
    expect(owner.locator("#status")).to_contain_text("1 passage from 1 file")
    expect(owner.locator("#status")).to_contain_text("broken.pdf: It is damaged")
    expect(ask(owner, "What is the zeppelin password?").locator(".with .text")).to_contain_text(MARKUP)
    ask(owner, f"{MARKUP} Messi {MARKUP}")
    expect(ask(owner, f"Is he {MARKUP}").locator(".rewritten")).to_contain_text(MARKUP)
    expect(owner.locator("#conversation img, #conversation script, #conversation strong")).to_have_count(0)

    expect(ask(other, "What is the zeppelin password?").locator(".with .text")).to_contain_text("could not find")
    expect(other.locator(".exchange")).to_have_count(1)
    assert not any(b"zeppelin" in path.read_bytes() for path in home.rglob("*") if path.is_file())

    owner.get_by_role("button", name="Forget my documents").click()
    expect(owner.locator(".exchange")).to_have_count(0)
    expect(ask(owner, "How tall is Messi?").locator(".with .text")).to_contain_text("1.70")


def test_only_a_saved_fix_is_stored(visit, home, url):
    page, fixes = visit(), home / "rewrite-fixes.jsonl"
    ask(page, "Who is Messi?")
    ask(page, "Is he tall?").get_by_role("button", name="Fix this rewrite").click()
    box = page.get_by_role("textbox", name="The right rewrite")
    expect(box).to_have_value("Is Messi tall?")
    box.fill("Is Lionel Messi tall?")
    assert not fixes.exists()
    page.get_by_role("button", name="Save the fix").click()
    expect(page.get_by_text("Saved to rewrite-fixes.jsonl.")).to_be_visible()

    page.get_by_role("tab", name="Rewriter alone").click()
    page.get_by_label("History").fill("User: 梅西是谁？\nAssistant: 球员。")
    page.get_by_label("Latest turn").fill("他多高？")
    page.get_by_role("button", name="Rewrite", exact=True).click()
    expect(page.locator("#result .origin mark")).to_have_text("梅西")
    page.locator("#result").get_by_role("button", name="Fix this rewrite").click()
    page.get_by_role("button", name="Save the fix").click()
    expect(page.get_by_role("button", name="Save the fix")).to_have_count(0)

    assert [(pair.history[0].text, pair.utterance, pair.rewrite) for pair in read_pairs(fixes)] == [
        ("Who is Messi?", "Is he tall?", "Is Lionel Messi tall?"),
        ("梅西是谁？", "他多高？", "梅西多高？"),
    ]
    assert httpx.get(f"{url}/gradio_api/file={fixes}").status_code == 403


def test_it_is_local_and_reports_to_nobody(url):
    assert url.startswith("http://127.0.0.1:")
    response = httpx.get(f"{url}/config")
    assert response.json()["analytics_enabled"] is False
    assert "default-src 'self'" in response.headers["content-security-policy"]
    assert httpx.get(url, headers={"Host": "other.example"}).status_code == 421
