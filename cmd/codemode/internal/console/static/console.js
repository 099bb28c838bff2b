// What every page has: coloured source, and declarations that load when they are opened.

import {colour} from "./highlight.js";

/**
 * Fetches a part of a page. The server has escaped all that is in it. A failure gives a part that says so.
 * @param {string} address
 * @param {RequestInit} [options]
 * @returns {Promise<HTMLElement>}
 */
export async function fetchPart(address, options) {
  let message;
  try {
    const text = await (await fetch(address, options)).text();
    const part = new DOMParser().parseFromString(text, "text/html").querySelector("[data-part]");
    if (part instanceof HTMLElement) return part;
    message = text;
  } catch {
    message = options?.signal?.aborted ? "Stopped." : "codemode did not answer.";
    if (options?.method === "POST") message += " Look under Runs for what was done before you run it again.";
  }
  return Object.assign(document.createElement("p"), {className: "notice bad", role: "alert", textContent: message});
}

document.addEventListener("toggle", async ({target}) => {
  if (!(target instanceof HTMLDetailsElement) || !target.open || !target.dataset.load) return;
  const part = await fetchPart(target.dataset.load);
  colour(part);
  target.querySelector("summary + *")?.remove();
  target.append(part);
}, true);

for (const listing of document.querySelectorAll("ol")) colour(listing);
