"""The conversation, with the visitor's own documents if there are any."""

import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import gradio as gr

from chatbot.demo import render
from chatbot.demo.examples import CONVERSATIONS
from chatbot.demo.fix_form import Draft, add_fix_form, display
from chatbot.demo.visit import Demo, Exchange, Visit
from chatbot.responders.sentence import pick_sentence
from rewriter import RewriterError

MAX_TURN_CHARACTERS = 4000
MAX_EXCHANGES = 200
MAX_UPLOAD_BYTES = 50_000_000
_REDRAW_SECONDS = 0.1
_MOST_PROBLEMS = 20
_HEIGHT = "max(340px, 100vh - 380px)"  # leaves the message box in view


def add_chat_tab(demo: Demo) -> None:
    visit = gr.State(Visit())
    with gr.Row(visible=demo.has_examples) as example_row:
        examples = {name: gr.Button(name, size="sm", min_width=90) for name in CONVERSATIONS}
    shown = display(render.conversation(Visit(), False), elem_id="conversation", max_height=_HEIGHT, autoscroll=True)
    add_fix_form(shown, visit, _find_turn, demo.fixes)
    turn = gr.Textbox(
        label="Your message", show_label=False, placeholder="Ask in English or Chinese", submit_btn="Send", max_lines=1
    )
    with gr.Row():
        # Two columns would double the calls to a paid model, so there the visitor has to ask for them.
        side_by_side = gr.Checkbox(
            demo.chatbot.responder is pick_sentence, label="Side by side", container=False, min_width=130
        )
        restart = gr.Button("New conversation", size="sm")
        upload = gr.UploadButton("Upload your documents", file_count="multiple", size="sm")
        forget = gr.Button("Forget my documents", size="sm", visible=False)
    status = display(elem_id="status")

    draw = partial(_draw, demo)
    options: dict[str, Any] = {"show_progress": "hidden", "concurrency_limit": 8}
    # The box is emptied by a step of its own, so that what is typed during a slow answer is kept.
    turn.submit(_add_turn, [visit, turn], [turn, status], trigger_mode="multiple", **options).then(
        draw, [visit, side_by_side], shown, trigger_mode="always_last", **options
    )
    side_by_side.input(draw, [visit, side_by_side], shown, trigger_mode="always_last", **options)
    for name, button in [*examples.items(), ("", restart)]:
        button.click(partial(_start, CONVERSATIONS.get(name, [])), visit, **options).then(
            draw, [visit, side_by_side], shown, trigger_mode="always_last", **options
        )
    after_documents = [status, forget, example_row]
    for event in (
        upload.upload(partial(_use_documents, demo), [visit, upload], after_documents, concurrency_limit=2),
        forget.click(partial(_use_documents, demo), visit, after_documents),
    ):
        event.then(draw, [visit, side_by_side], shown, **options)


def _add_turn(visit: Visit, utterance: str) -> Any:
    if len(utterance) > MAX_TURN_CHARACTERS:
        return gr.skip(), render.notice(f"The message is over {MAX_TURN_CHARACTERS:,} characters. Shorten it.")
    if len(visit.exchanges) >= MAX_EXCHANGES:
        return gr.skip(), render.notice(f"This conversation has {MAX_EXCHANGES} turns. Start a new one.")
    if utterance.strip():
        visit.exchanges.append(Exchange(utterance.strip()))
    return "", gr.skip()


def _start(utterances: list[str], visit: Visit) -> None:
    visit.exchanges = [Exchange(utterance) for utterance in utterances]


def _draw(demo: Demo, visit: Visit, side_by_side: bool) -> Iterator[str]:
    drawn = 0.0
    for _ in visit.answer(demo.chatbot, side_by_side):
        if time.monotonic() - drawn > _REDRAW_SECONDS:
            yield render.conversation(visit, side_by_side)
            drawn = time.monotonic()
    yield render.conversation(visit, side_by_side)


def _use_documents(demo: Demo, visit: Visit, uploads: list[str] | None = None) -> Any:
    """Without uploads, go back to the shared documents."""
    paths = [Path(upload) for upload in uploads or ()]
    try:
        if sum(path.stat().st_size for path in paths) > MAX_UPLOAD_BYTES:
            raise RewriterError(f"The files are over {MAX_UPLOAD_BYTES:,} bytes in all. Upload fewer.")
        own = demo.open_documents(paths) if paths else None
    except (RewriterError, OSError) as error:
        return render.notice(str(error)), gr.skip(), gr.skip()
    finally:
        # Gradio would serve an upload to anyone who had its address.
        for path in paths:
            with suppress(OSError):
                path.unlink()
                path.parent.rmdir()
    visit.own_chatbot, visit.exchanges = own, []
    lines = []
    if own and own.retriever:
        lines = [f"Answering from your documents: {own.retriever.index.summary}.", *own.problems[:_MOST_PROBLEMS]]
    return render.notice(*lines), gr.Button(visible=bool(own)), gr.Row(visible=demo.has_examples and not own)


def _find_turn(visit: Visit, number: int) -> Draft | None:
    if number not in range(len(visit.exchanges)) or not (reply := visit.exchanges[number].reply):
        return None
    return Draft(visit.history(number), visit.exchanges[number].utterance, reply.rewrite.text)
