// Asking the server as the user types. What is on screen always answers what is in the fields.

import { cards, markedText } from "./drawing.js";
import { directionOf, termsOf } from "./fields.js";
import { Review } from "./review.js";

const PAUSE_MS = 300;
const byId = (id) => document.getElementById(id);
const languages = new Intl.DisplayNames("en", { type: "language" });
let review, part, lambda, timer, pending;

function tell(message, failed = false) {
  Object.assign(byId("status"), { textContent: message, className: failed ? "failed" : "" });
}

function draw() {
  byId("shown").textContent = lambda ?? 0;
  byId("answer").hidden = !review;
  byId("marked").replaceChildren(...(review ? markedText(review, part, lambda) : []));
  byId("results").replaceChildren(...(review ? cards(review, part, lambda) : []));
  if (!review) return;
  byId("key").hidden = !review.record.findings.length;
  byId("bars-help").hidden = !review.record.aspects.length;
  byId("parts").hidden = review.parts === 1;
  byId("part").textContent = `Part ${part + 1} of ${review.parts}`;
  byId("previous").disabled = part === 0;
  byId("next").disabled = part === review.parts - 1;
}

function summary({ findings, not_mentioned: missing, readable, language }) {
  const count = findings.length;
  return [
    !readable && `This looks like ${languages.of(language)}, which the model cannot read, so do not trust the answer.`,
    count ? `${count.toLocaleString("en")} ${count === 1 ? "finding" : "findings"}.` : "No opinion found.",
    missing.length && `Not mentioned: ${missing.join(", ")}.`,
  ].filter(Boolean).join(" ");
}

async function fetchRecord(signal) {
  const terms = termsOf(byId("aspects").value);
  const token = byId("token").value.trim();
  const bytes = String.fromCharCode(...new TextEncoder().encode(token)); // a header holds no more
  const response = await fetch("v1/analyze", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${bytes}` }) },
    body: JSON.stringify({ text: byId("text").value, aspects: terms.length ? terms : null, lambda }),
    signal,
  }).catch(() => {
    throw new Error("The server cannot be reached. Check that it is running, and type again.");
  });
  if (response.status === 401) {
    byId("token-field").hidden = false;
    throw new Error(token ? "That token is wrong. Check it and type it again." : "This server needs its token. Type it in the Token field.");
  }
  const body = await response.json().catch(() => ({})); // a proxy's error is no JSON
  if (!body.results) throw new Error(body.detail ?? `The server answered with status ${response.status}. Try again.`);
  if (body.results[0].error) throw new Error(body.results[0].error);
  return body.results[0];
}

async function ask(signal) {
  try {
    const record = await fetchRecord(signal);
    if (signal.aborted) return;
    if (lambda === undefined) {
      lambda = record.lambda;
      Object.assign(byId("lambda"), { max: Math.max(2, lambda), value: lambda });
      byId("own-lambda").textContent = `This server answers with ${lambda}.`;
    }
    [review, part] = [new Review(record), review ? part : 0];
    tell(summary(record), !record.readable);
    draw();
  } catch (error) {
    if (signal.aborted) return;
    review = undefined;
    draw();
    tell(error.message, true);
  }
}

// Closing the request in flight makes the server drop its work, so analyses never pile up.
function askSoon() {
  clearTimeout(timer);
  pending?.abort();
  draw();
  tell("Analysing…");
  pending = new AbortController();
  timer = setTimeout(() => (byId("text").value.trim() ? ask(pending.signal) : tell("Type a review above.")), PAUSE_MS);
}

function restart() {
  review = undefined;
  for (const field of [byId("text"), byId("aspects")]) field.dir = directionOf(field.value);
  askSoon();
}

// λ also decides which opinions with no aspect are findings, and only the server can tell that.
function slide() {
  lambda = Number(byId("lambda").value);
  askSoon();
}

function turn(by) {
  part += by;
  draw();
}

for (const id of ["text", "aspects", "token"]) byId(id).addEventListener("input", restart);
byId("lambda").addEventListener("input", slide);
byId("previous").addEventListener("click", () => turn(-1));
byId("next").addEventListener("click", () => turn(1));
// After Back, the browser refills the fields only once the page has loaded.
addEventListener("pageshow", restart);
