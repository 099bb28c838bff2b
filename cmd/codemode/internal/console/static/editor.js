// The editor: a textarea over a coloured listing, whose form is sent without leaving the page.

import {fetchPart} from "./console.js";
import {list} from "./highlight.js";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} kind
 * @returns {T}
 */
function find(selector, kind) {
  const found = document.querySelector(selector);
  if (found instanceof kind) return found;
  throw new Error(`the page has no ${selector}`);
}

const form = find("#script", HTMLFormElement);
const source = find("[name=source]", HTMLTextAreaElement);
const language = find("[name=language]", HTMLSelectElement);
const resumeID = find("[name=resume]", HTMLInputElement);
const listing = find(".sheet .code", HTMLOListElement);
const output = find("#output", HTMLElement);
const search = find("#search input", HTMLInputElement);
const [run, resume, stop, save] = ["#run", "#resume", "#stop", "#save"].map(id => find(id, HTMLButtonElement));

/** The source as it last was in the history or in a saved tool. */
let kept = source.value;
/** @type {AbortController | undefined} */
let running;
/** @type {AbortController | undefined} */
let searching;

function draw() {
  list(listing, source.value, language.value);
}

/**
 * Makes Resume the default while there is a run to go on with, since Run would repeat its writes.
 * @param {string} id
 */
function offerResume(id) {
  resumeID.value = id;
  resume.hidden = !id;
  resume.className = "primary";
  run.className = id ? "" : "primary";
  run.textContent = id ? "Run afresh" : "Run";
}

/**
 * @param {number} line
 * @param {number} column counts characters, from 1
 */
function goTo(line, column) {
  const lines = source.value.split("\n").slice(0, line);
  const before = [...lines.pop() ?? ""].slice(0, Math.max(column - 1, 0)).join("");
  const offset = [...lines, before].join("\n").length;
  source.focus();
  source.setSelectionRange(offset, offset);
  listing.children[line - 1]?.scrollIntoView({block: "nearest"});
}

/**
 * @param {SubmitEvent} event
 * @param {AbortSignal} [signal]
 */
function send(event, signal) {
  const sent = /** @type {HTMLFormElement} */ (event.target);
  const body = new URLSearchParams();
  new FormData(sent, event.submitter).forEach((value, name) => body.append(name, String(value)));
  return fetchPart(event.submitter?.getAttribute("formaction") ?? sent.getAttribute("action") ?? "", {method: "POST", body, signal});
}

/** @param {HTMLElement} part */
function show(part) {
  const saved = part.querySelector("#saved");
  if (saved) find("#saved", HTMLElement).replaceWith(saved);
  output.replaceChildren(part);
  output.scrollIntoView({block: "nearest"});
  offerResume(part.dataset.resume ?? resumeID.value);
  draw();
  const line = Number(part.dataset.line);
  listing.children[line - 1]?.classList.add("failed");
  part.querySelector("#locate")?.addEventListener("click", () => goTo(line, Number(part.dataset.column)));
}

form.addEventListener("submit", async event => {
  event.preventDefault();
  if (running) return;
  running = new AbortController();
  form.ariaBusy = "true";
  stop.hidden = false;
  const sent = source.value;
  const part = await send(event, running.signal);
  if (part.querySelector("#saved, [href^='/runs/']")) kept = sent;
  running = undefined;
  form.ariaBusy = "false";
  stop.hidden = true;
  // With no answer, the id of a fresh run is not known, and the earlier run's journal lacks its writes.
  if (event.submitter === run) offerResume("");
  show(part);
});

output.addEventListener("submit", async event => {
  event.preventDefault();
  const request = /** @type {HTMLFormElement} */ (event.target);
  request.replaceWith(await send(event));
  resume.focus();
});

form.addEventListener("keydown", event => {
  if (event.key !== "Enter" || event.isComposing) return;
  if (event.target instanceof HTMLInputElement) {
    event.preventDefault();
    form.requestSubmit(save);
  } else if (event.ctrlKey || event.metaKey) {
    event.preventDefault();
    form.requestSubmit(resumeID.value ? resume : run);
  } else if (event.target === source) {
    const before = source.value.slice(0, source.selectionStart);
    const indent = before.slice(before.lastIndexOf("\n") + 1).match(/^[ \t]*/)?.[0];
    // No newer API keeps the textarea's undo history.
    if (indent && document.execCommand("insertText", false, "\n" + indent)) event.preventDefault();
  }
});

async function lookUp() {
  searching?.abort();
  const {signal} = searching = new AbortController();
  const parts = search.value.trim() ? [await fetchPart("/search?" + new URLSearchParams({q: search.value}), {signal})] : [];
  if (!signal.aborted) find("#hits", HTMLElement).replaceChildren(...parts);
}

search.addEventListener("input", lookUp);
search.form?.addEventListener("submit", event => event.preventDefault());
stop.addEventListener("click", () => running?.abort());
source.addEventListener("input", draw);
language.addEventListener("change", draw);
window.addEventListener("beforeunload", event => {
  if (running || source.value !== kept) event.preventDefault();
});
offerResume(resumeID.value);
draw();
