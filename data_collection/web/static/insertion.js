// Words chosen in the history go into the answer box: by mouse selection, by a tap, or by a long press.

const SPACED = /[^\P{L}\p{sc=Han}]|\p{N}/u;
const HAN = /\p{sc=Han}/u;

const needsSpace = (left = "", right = "") =>
  (SPACED.test(left) || /[,;?!]/.test(left)) && SPACED.test(right);

function wordAt(x, y) {
  const caret = document.caretPositionFromPoint?.(x, y);
  const range = caret ? null : document.caretRangeFromPoint(x, y);
  const node = caret?.offsetNode ?? range?.startContainer;
  if (node?.nodeType !== Node.TEXT_NODE) return "";
  const offset = caret?.offset ?? range.startOffset;
  const words = new Intl.Segmenter(HAN.test(node.data) ? "zh" : "en", { granularity: "word" }).segment(node.data);
  // The caret is the nearest gap between characters, so the tapped word lies on one side of it.
  const tapped = [words.containing(offset), words.containing(offset - 1)].find((word) => {
    if (!word?.isWordLike) return false;
    const extent = new Range();
    extent.setStart(node, word.index);
    extent.setEnd(node, word.index + word.segment.length);
    return [...extent.getClientRects()].some((box) => box.left <= x && x <= box.right);
  });
  return tapped?.segment ?? "";
}

export function enableInsertion({ source, box, button, label }) {
  let pointer = "mouse";
  let dragging = false;

  function selectedWords() {
    const selection = getSelection();
    return source.contains(selection.anchorNode) ? selection.toString().replace(/\s+/g, " ").trim() : "";
  }

  function insert(words) {
    if (!words) return;
    const { selectionStart: start, selectionEnd: end, value } = box;
    const before = needsSpace(value[start - 1], words[0]) ? " " : "";
    const after = needsSpace(words.at(-1), value[end]) ? " " : "";
    getSelection().removeAllRanges();
    button.hidden = true;
    if (pointer === "mouse") {
      box.focus();
      box.setSelectionRange(start, end);
      // Unlike setRangeText this can be undone, but it needs the focus, which opens a phone's keyboard.
      document.execCommand("insertText", false, before + words + after);
    } else {
      box.setRangeText(before + words + after, start, end, "end");
      box.dispatchEvent(new Event("input"));
    }
  }

  source.addEventListener("pointerdown", (event) => {
    pointer = event.pointerType;
    dragging = pointer === "mouse" && event.button === 0;
  });
  document.addEventListener("mouseup", () => {
    if (dragging) insert(selectedWords());
    dragging = false;
  });
  source.addEventListener("click", (event) => {
    if (pointer !== "mouse" && !selectedWords()) insert(wordAt(event.clientX, event.clientY));
  });
  document.addEventListener("selectionchange", () => {
    const words = dragging ? "" : selectedWords();
    button.hidden = !words;
    button.textContent = label(words);
  });
  // On pointerdown, because the press itself clears the selection.
  button.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    insert(selectedWords());
  });
}
