"""The rewriter alone, on a history that the visitor edits."""

import re
import time
from functools import partial
from typing import Any

import gradio as gr

from chatbot.demo import render
from chatbot.demo.examples import SAMPLE_HISTORY, SAMPLE_UTTERANCE
from chatbot.demo.fix_form import Draft, add_fix_form, display
from chatbot.demo.visit import Demo
from rewriter import Rewriter, RewriterError

MAX_CHARACTERS = 100_000
_SPEAKER = re.compile(r"(?:(user|human|q|用[户戶]|[问問])|assistant|ai|bot|a|助手|答)\s*[:：]\s*", re.IGNORECASE)


def add_rewriter_tab(demo: Demo) -> None:
    history = gr.Textbox(
        SAMPLE_HISTORY,
        label="History",
        info="One turn a line, oldest first. Without User: and Assistant:, lines alternate and end with the assistant.",
        lines=5,
    )
    utterance = gr.Textbox(SAMPLE_UTTERANCE, label="Latest turn", max_lines=1)
    button = gr.Button("Rewrite", variant="primary")
    shown = display(elem_id="result")
    draft = gr.State()
    add_fix_form(shown, draft, lambda found, number: found, demo.fixes)
    rewrite = partial(_rewrite, demo.chatbot.rewriter)
    gr.on([button.click, utterance.submit], rewrite, [history, utterance], [shown, draft], show_progress="hidden")


def parse_history(text: str) -> list[dict[str, str]]:
    """Once a line names its speaker, those after it that name none go on with its turn."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    turns: list[tuple[bool, list[str]]] = []
    is_labelled = False
    for index, line in enumerate(lines):
        if speaker := _SPEAKER.match(line):
            turns.append((bool(speaker[1]), [line[speaker.end() :]]))
            is_labelled = True
        elif is_labelled:
            turns[-1][1].append(line)
        else:
            turns.append(((len(lines) - index) % 2 == 0, [line]))
    return [{"role": "user" if is_user else "assistant", "content": "\n".join(parts)} for is_user, parts in turns]


def _rewrite(rewriter: Rewriter, text: str, utterance: str) -> Any:
    if len(text) + len(utterance) > MAX_CHARACTERS:
        return render.notice(f"The text is over {MAX_CHARACTERS:,} characters. Shorten it."), None
    if not utterance.strip():
        return render.notice("The latest turn is empty. Type the turn to rewrite."), None
    history = parse_history(text)
    started = time.perf_counter()
    try:
        result = rewriter.rewrite(utterance, history)
    except RewriterError as error:
        return render.notice(str(error)), None
    milliseconds = 1000 * (time.perf_counter() - started)
    return render.rewrite(utterance, result, milliseconds, history), Draft(history, utterance, result.text)
