import { $, diffNodes, element, notify, request, turn } from "./dom.js";

const secret = new URLSearchParams(location.search).get("secret");
const SPEAKERS = { user: "User", assistant: "Assistant" };
const VERDICTS = { complete: "Already complete", unclear: "Cannot tell" };
let skippedUpTo = 0;

const call = (path, body, query = {}) => request(`owner/${path}?${new URLSearchParams({ secret, ...query })}`, body);
const count = (value) => value.toLocaleString("en");
const decimal = (value) => value?.toFixed(2) ?? "–";

const reporting = (run) => async (event) => {
  event?.preventDefault();
  if (event?.detail > 1) return; // the second half of a double click would hit the next dispute
  try {
    notify();
    await run();
  } catch (error) {
    notify(error.message);
  }
};

const button = (label, run, className = "") => element("button", { onclick: reporting(run), className }, label);

function showFigures(status) {
  const { states } = status;
  const finished = status.tasks - states.open;
  const figures = {
    "Tasks finished": `${count(finished)} / ${count(status.tasks)}`,
    "Answers": count(status.answers),
    "Pairs ready": count(status.pairs),
    "Disputed": count(states.disputed),
    "Unclear or rejected": count(states.unclear + states.rejected),
    "Alpha on “needs a rewrite”": decimal(status.agreement.needs_rewrite_alpha),
    "F1 between added words": decimal(status.agreement.added_words_f1),
  };
  Object.assign($("progress"), { max: status.tasks || 1, value: finished });
  $("figures").replaceChildren(...Object.entries(figures).map(([name, value]) =>
    element("div", { className: "card" }, element("dt", {}, name), element("dd", {}, value))));
  $("dispute-count").textContent = states.disputed ? `${count(states.disputed)} to review.` : "Nothing to review.";
}

function workerRow(worker) {
  const cells = [
    worker.name,
    worker.platform,
    count(worker.answers),
    count(worker.cannot_tell),
    worker.median_seconds === null ? "–" : `${worker.median_seconds.toFixed(1)} s`,
    worker.checks ? `${worker.checks_passed} / ${worker.checks}` : "–",
    worker.agreement === null ? "–" : `${Math.round(worker.agreement * 100)}%`,
    worker.finished ? "yes" : "no",
    button(worker.blocked ? "Unblock" : "Block", async () => {
      if (!worker.blocked && !confirm(`Block ${worker.name}? Their tasks go back to other workers.`)) return;
      await call(`workers/${worker.id}`, { blocked: !worker.blocked });
      await refresh();
    }, "quiet"),
  ];
  return element("tr", { className: worker.blocked ? "blocked" : "" },
    ...cells.map((cell) => element("td", { className: "text" }, cell)));
}

function disputeCard(dispute) {
  const send = (decision) => call(`tasks/${dispute.task}`, decision);
  const decide = (decision, done) => async () => {
    await send(decision);
    await refresh();
    notify(`Task ${dispute.task} ${done}. `, button("Undo", () => send({ decision: "undo" }).then(refresh), "quiet"));
  };
  const correction = element("textarea", { value: dispute.utterance, dir: "auto", ariaLabel: "Correction" });
  const answerRow = ({ worker, verdict, rewrite, diff }) => element("div", { className: "row spread answer" },
    element("div", {},
      element("div", { className: "muted text" }, worker),
      element("div", { className: "diff text", dir: "auto" },
        ...(verdict in VERDICTS ? [element("em", {}, VERDICTS[verdict])] : diffNodes(diff)))),
    ...(verdict === "unclear" ? [] : [
      button("Edit", () => Object.assign(correction, { value: rewrite }).focus(), "quiet"),
      button("Accept", decide({ decision: "accept", rewrite }, "accepted")),
    ]));
  const card = element("article", { className: "card columns dispute" },
    element("div", {},
      element("div", { className: "muted text" }, `Task ${dispute.task}, from ${dispute.source}`),
      element("div", { className: "history" }, ...dispute.history.map((each) => turn(each, SPEAKERS[each.role]))),
      turn({ role: "user", content: dispute.utterance }, "Last message", "last")),
    element("div", {}, ...dispute.answers.map(answerRow), correction,
      element("div", { className: "row" },
        button("Save correction", () => decide({ decision: "correct", rewrite: correction.value }, "corrected")()),
        button("Reject task", decide({ decision: "reject" }, "rejected")))));
  card.dataset.task = dispute.task;
  card.dataset.key = JSON.stringify([dispute.task, dispute.answers]);
  return card;
}

async function showDisputes() {
  let disputes = await call("disputes", undefined, { after: skippedUpTo });
  if (!disputes.length && skippedUpTo) {
    skippedUpTo = 0;
    disputes = await call("disputes");
  }
  // A card that is still current stays, with any correction that is being typed into it.
  const shown = new Map([...$("disputes").children].map((card) => [card.dataset.key, card]));
  $("disputes").replaceChildren(...disputes.map(disputeCard).map((card) => shown.get(card.dataset.key) ?? card));
  for (const history of document.querySelectorAll(".history")) history.scrollTop = history.scrollHeight;
}

async function refresh() {
  const [status] = await Promise.all([call("status"), showDisputes()]);
  showFigures(status);
  $("workers").replaceChildren(...status.workers.map(workerRow));
  $("later").hidden = status.states.disputed <= $("disputes").children.length;
  return status;
}

const settingFields = [...$("settings").elements].filter((field) => field.name);

$("export").elements.secret.value = secret;
$("refresh").onclick = reporting(refresh);
$("later").onclick = reporting(() => {
  skippedUpTo = $("disputes").lastElementChild?.dataset.task ?? 0;
  return showDisputes();
});
$("settings").onsubmit = reporting(async () => {
  await call("settings", Object.fromEntries(settingFields.map((field) => [field.name, field.value])));
  await refresh();
  notify("Settings saved.");
});

await reporting(async () => {
  const { settings } = await refresh();
  for (const field of settingFields) field.value = settings[field.name];
})();
