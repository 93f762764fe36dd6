// Every string reaches the page as a text node, so nothing from logs or workers can become markup.

export const $ = (id) => document.getElementById(id);

export function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export function turn({ role, content }, speaker, extraClass = "") {
  const node = element("div", { className: `turn text ${role} ${extraClass}`, dir: "auto" }, content);
  node.dataset.speaker = speaker;
  return node;
}

const DIFF_TAGS = { kept: "span", added: "ins", removed: "del" };

export const diffNodes = (pieces) => pieces.map(([kind, text]) => element(DIFF_TAGS[kind], {}, text));

export function notify(...parts) {
  $("notice").replaceChildren(...parts);
  $("notice").hidden = parts.length === 0;
}

export class Refusal extends Error {
  constructor(status, body) {
    super(body.detail ?? `HTTP ${status}`);
    this.status = status;
    this.code = body.code;
  }
}

export async function request(url, body, headers = {}) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { "Content-Type": "application/json", ...headers },
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(60_000),
  });
  if (!response.ok) throw new Refusal(response.status, await response.json().catch(() => ({})));
  return response.json();
}
