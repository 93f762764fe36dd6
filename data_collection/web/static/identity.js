// Who the worker is: from the link of a crowdsourcing platform, or a typed name.

export const parameters = new URLSearchParams(location.search);
export const isPreview = parameters.get("assignmentId") === "ASSIGNMENT_ID_NOT_AVAILABLE";

// A browser may deny storage to a framed page; the study then works without drafts.
export function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(location.pathname + key));
  } catch {
    return null;
  }
}

export function remember(key, value) {
  try {
    localStorage.setItem(location.pathname + key, JSON.stringify(value));
  } catch {}
}

// The browser makes the token, so a join whose reply was lost can simply be sent again.
function withToken(identity) {
  const key = JSON.stringify(identity);
  const bytes = crypto.getRandomValues(new Uint8Array(24));
  const token = recall(key) ?? Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  remember(key, token);
  return { ...identity, token };
}

export function named(name) {
  return withToken({ platform: "name", name, visit: "" });
}

export function knownIdentity() {
  const prolificId = parameters.get("PROLIFIC_PID");
  // Braces mean that the platform did not fill in its placeholder: all visitors would be one worker.
  if (prolificId && !prolificId.includes("{")) {
    return withToken({ platform: "prolific", name: prolificId, visit: parameters.get("SESSION_ID") ?? "" });
  }
  if (parameters.get("workerId")) {
    return withToken({ platform: "mturk", name: parameters.get("workerId"), visit: parameters.get("assignmentId") ?? "" });
  }
  const carried = new URLSearchParams(location.hash.slice(1));
  if (carried.has("token")) {
    remember("named", { platform: "name", name: carried.get("name"), visit: "", token: carried.get("token") });
    history.replaceState(null, "", location.pathname + location.search);
  }
  return recall("named");
}

export const ownLink = ({ name, token }) => `#${new URLSearchParams({ name, token })}`;

// The address comes from the link, which anyone can write: the code may go to Mechanical Turk alone.
export function mturkSubmitUrl() {
  const site = (parameters.get("turkSubmitTo") ?? "").replace(/\/$/, "");
  return /^https:\/\/(www|worker|workersandbox)\.mturk\.com$/.test(site) ? `${site}/mturk/externalSubmit` : null;
}
