"""The form that opens under "Fix this rewrite"."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import gradio as gr

from chatbot.demo import render
from chatbot.demo.fixes import save_fix
from rewriter import InputError

_REPORT_CLICKS = """element.addEventListener('click', event => {
    const button = event.target.closest('button[data-fix]');
    if (button) trigger('click', {number: Number(button.dataset.fix)});
});"""


class Draft(NamedTuple):
    history: list[dict[str, str]]
    utterance: str
    rewrite: str


def display(value: str = "", **options: Any) -> gr.HTML:
    """A place for HTML from `render`. Its `click` event fires for a fix button alone."""
    return gr.HTML(value, js_on_load=_REPORT_CLICKS, apply_default_css=False, elem_classes="shown", **options)


def add_fix_form(shown: gr.HTML, state: gr.State, find: Callable[[Any, int], Draft | None], path: Path) -> None:
    """`find` gives the turn behind a button, from the value of `state` and the button's number."""
    draft = gr.State()
    with gr.Group(visible=False) as form:
        text = gr.Textbox(label="The right rewrite", info="Saving stores this turn and the conversation before it.")
        with gr.Row():
            save = gr.Button("Save the fix", variant="primary")
            cancel = gr.Button("Cancel")
    status = display()

    def open_form(value: Any, event: gr.EventData) -> Any:
        found = find(value, event.number)
        return (found, gr.Group(visible=True), found.rewrite, "") if found else gr.skip()

    def store(found: Draft | None, rewrite: str) -> Any:
        if found is None:  # a second click
            return gr.skip()
        try:
            save_fix(path, found.history, found.utterance, rewrite)
        except InputError as error:
            return found, gr.skip(), render.notice(str(error))
        return None, gr.Group(visible=False), render.notice(f"Saved to {path.name}.")

    shown.click(open_form, state, [draft, form, text, status], show_progress="hidden")
    gr.on([save.click, text.submit], store, [draft, text], [draft, form, status], show_progress="hidden")
    cancel.click(lambda: (None, gr.Group(visible=False)), None, [draft, form], show_progress="hidden")
