import { $, diffNodes, element, notify, Refusal, request, turn } from "./dom.js";
import { isPreview, knownIdentity, mturkSubmitUrl, named, ownLink, parameters, recall, remember } from "./identity.js";
import { enableInsertion } from "./insertion.js";

const RETRY_MS = 2000;
const FEEDBACK_DELAY_MS = 120;

const box = $("rewrite");
let texts, study;
let identity = isPreview ? null : knownIdentity();
let screen = null; // where the worker stands, as the server last said
let task = null; // the task in the editor: the screen's, or the previous one
let warnedAbout = null;
let busy = false;
let feedbackTimer;

const say = (key, values = {}) => texts[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
const isRevising = () => task !== null && task !== screen.task;
const draftKey = () => `draft:${identity.token}:${isRevising() ? "previous" : "current"}`;
const post = (path, body) => request(`api/${path}`, body, { Authorization: `Bearer ${identity.token}` });
const join = () => post("join", { ...identity, token: undefined, access_code: parameters.get("code") ?? "" });

function show(section) {
  for (const id of ["intro", "task", "end"]) $(id).hidden = id !== section;
  $("show-help").hidden = section === "intro";
  scrollTo(0, 0);
}

// Every call may be repeated safely, so a server that is restarting costs only a wait.
async function patiently(call) {
  for (;;) {
    try {
      const reply = await call();
      notify();
      return reply;
    } catch (error) {
      if (error instanceof Refusal && error.status < 500) throw error;
      notify(say("offline"));
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

async function call(path, body = {}) {
  try {
    return await patiently(() => post(path, body));
  } catch (error) {
    if (error.status !== 401) throw error;
    await patiently(join); // the same link was opened elsewhere in the meantime
    return patiently(() => post(path, body));
  }
}

// One action at a time: a double click must not answer two tasks.
const action = (run) => async (event) => {
  event?.preventDefault();
  if (busy || event?.detail > 1) return;
  busy = true;
  try {
    await run();
  } catch (error) {
    notify(texts[error.code] ?? error.message);
    scrollTo(0, 0);
  } finally {
    busy = false;
  }
};

function preferredLanguage() {
  const wanted = parameters.get("lang") ?? recall("language") ?? navigator.language;
  if (!/^zh/i.test(wanted)) return "en";
  return /Hant|TW|HK|MO/i.test(wanted) ? "zh-Hant" : "zh-Hans";
}

async function setLanguage(language) {
  texts = await request(`static/texts/${language}.json`);
  document.documentElement.lang = $("language").value = language;
  for (const node of document.querySelectorAll("[data-text]")) node.textContent = say(node.dataset.text);
}

function exampleCard({ history, utterance, diff, answer, why }) {
  const turns = history.map((content, index) => ({ role: index % 2 ? "assistant" : "user", content }));
  return element("div", { className: "card" },
    ...turns.map((each) => turn(each, say(each.role))),
    turn({ role: "user", content: utterance }, say("last"), "last"),
    element("p", {}, "→ ", ...(diff ? diffNodes(diff) : [element("strong", {}, say(answer))])),
    element("p", { className: "muted" }, why));
}

function showIntro() {
  $("instructions").textContent = study.instructions || say("instructions");
  $("rules").replaceChildren(...(study.instructions ? [] : texts.rules).map((rule) => element("li", {}, rule)));
  $("examples").replaceChildren(...texts.workedExamples.map(exampleCard));
  $("preview-note").hidden = !isPreview;
  $("start-form").hidden = isPreview;
  $("name-label").hidden = Boolean(identity);
  $("name").required = !identity;
  $("start").textContent = say(screen ? "resume" : "start");
  $("workload").textContent = say("workload", { total: study.tasks_per_worker });
  $("account").hidden = identity?.platform !== "name";
  if (identity) $("own-link").href = ownLink(identity);
  show("intro");
}

function showEnd() {
  task = null;
  const code = screen.completion_code;
  $("end-message").textContent = say(screen.state);
  $("code").textContent = code ?? "";
  $("prolific").hidden = !code || identity.platform !== "prolific";
  $("mturk").hidden = !code || identity.platform !== "mturk" || !mturkSubmitUrl();
  if (!$("prolific").hidden) {
    $("prolific").href = `https://app.prolific.com/submissions/complete?${new URLSearchParams({ cc: code })}`;
  }
  if (!$("mturk").hidden) {
    $("mturk").action = mturkSubmitUrl();
    $("mturk").elements.assignmentId.value = identity.visit;
    $("mturk").elements.completionCode.value = code;
  }
  $("back-from-end").hidden = !screen.can_go_back;
  show("end");
}

function showTask(shown) {
  task = shown;
  $("position").textContent = isRevising()
    ? say("revising", { answer: say(task.verdict) })
    : say("position", { number: screen.done + 1, total: screen.total });
  Object.assign($("progress"), { max: screen.total, value: screen.done });
  $("history").replaceChildren(...task.history.map((each) => turn(each, say(each.role))));
  $("utterance").replaceChildren(turn({ role: "user", content: task.utterance }, say("last"), "last"));
  $("suggestion").hidden = task.suggestion === null;
  $("suggestion-text").textContent = task.suggestion;
  $("back").disabled = !screen.can_go_back;
  $("back-label").textContent = say(isRevising() ? "forward" : "back");
  show("task");
  $("history").scrollTop = $("history").scrollHeight;
  const draft = recall(draftKey());
  setAnswer(draft?.number === task.number ? draft.text : (task.rewrite ?? task.utterance));
}

function showScreen(next = screen) {
  screen = next;
  if (screen.task) showTask(screen.task);
  else showEnd();
}

function setAnswer(text) {
  box.value = text;
  $("diff").replaceChildren();
  if (matchMedia("(hover: hover)").matches) box.focus({ preventScroll: true });
  // Inserted words most often replace the pronoun, or go before the closing punctuation.
  if (text === task.utterance) box.setSelectionRange(...task.selection);
  edited();
}

function edited() {
  remember(draftKey(), { number: task.number, text: box.value });
  $("hints").hidden = true;
  warnedAbout = null;
  clearTimeout(feedbackTimer);
  const asked = { number: task.number, rewrite: box.value };
  feedbackTimer = setTimeout(async () => {
    const feedback = await post("feedback", asked).catch(() => null);
    if (feedback && task?.number === asked.number && box.value === asked.rewrite) {
      $("diff").replaceChildren(...diffNodes(feedback.diff));
    }
  }, FEEDBACK_DELAY_MS);
}

async function hintsFor(verdict, rewrite) {
  if (verdict === "unclear") return [];
  const { hints, changed } = await call("feedback", { number: task.number, rewrite });
  const messages = hints.map(({ kind, words }) => say(kind, { words: words.join(", ") }));
  if (verdict === "rewritten" && !changed) messages.unshift(say("unchanged"));
  if (verdict === "complete" && box.value !== rewrite) messages.unshift(say("editsDropped"));
  return messages;
}

const answer = (verdict) => action(async () => {
  const rewrite = verdict === "rewritten" ? box.value : task.utterance;
  if (!rewrite.trim()) return notify(say("emptyAnswer"));
  const hints = warnedAbout === verdict ? [] : await hintsFor(verdict, rewrite);
  if (hints.length) {
    $("hints").replaceChildren(...[...hints, say("pressAgain")].map((hint) => element("p", {}, hint)));
    $("hints").hidden = false;
    $("hints").scrollIntoView({ block: "nearest" });
    warnedAbout = verdict;
    return;
  }
  const reply = await call("answer", { number: task.number, verdict, rewrite, revise: isRevising() });
  remember(draftKey(), null);
  showScreen(reply);
  if (!reply.saved && reply.state !== "blocked") notify(say("tooLate"));
});

const goBack = action(async () => {
  if (isRevising()) showScreen();
  else if (screen.can_go_back) showTask(await call("previous"));
});

const start = action(async () => {
  if (screen) return task ? showTask(task) : showEnd();
  const typed = !identity;
  identity ??= named($("name").value.trim());
  try {
    await patiently(join);
  } catch (error) {
    if (typed) identity = null;
    throw error;
  }
  if (typed) remember("named", identity);
  showScreen(await call("next"));
});

function onKey(event) {
  // Safari ends the composition before it sends the Enter that confirmed it, with key code 229.
  if ($("task").hidden || event.isComposing || event.keyCode === 229) return;
  let button;
  if (event.key === "Enter" && !event.shiftKey && !event.target.closest("button, select, a")) button = "submit";
  if (event.altKey && !event.ctrlKey) button ??= { KeyC: "complete", KeyX: "unclear", KeyB: "back" }[event.code];
  if (!button) return;
  event.preventDefault();
  if (!event.repeat) $(button).click();
}

$("start-form").onsubmit = start;
$("submit").onclick = answer("rewritten");
$("complete").onclick = answer("complete");
$("unclear").onclick = answer("unclear");
$("back").onclick = $("back-from-end").onclick = goBack;
$("reset").onclick = () => setAnswer(task.utterance);
$("use-suggestion").onclick = () => setAnswer(task.suggestion);
$("show-help").onclick = showIntro;
$("leave").onclick = () => {
  remember("named", null);
  location.reload();
};
$("own-link").onclick = (event) => {
  event.preventDefault();
  notify(say("ownLinkHelp"), " ", element("code", {}, $("own-link").href));
  scrollTo(0, 0);
};
$("language").onchange = async () => {
  remember("language", $("language").value);
  await setLanguage($("language").value);
  notify();
  if (!$("intro").hidden) showIntro();
  else if (task) showTask(task);
  else showEnd();
};
box.addEventListener("input", edited);
document.addEventListener("keydown", onKey);
enableInsertion({ source: $("history"), box, button: $("insert"), label: (words) => say("insert", { words }) });

await setLanguage(preferredLanguage());
study = await patiently(() => request("api/study"));
box.maxLength = study.max_rewrite_length;
// Only a browser that has joined has a token that the server knows; any other starts at the instructions.
const resumed = identity && await patiently(() => post("next", {})).catch(() => null);
if (resumed) showScreen(resumed);
else showIntro();
