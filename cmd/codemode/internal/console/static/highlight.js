// Colours source text. It only ever makes text nodes and spans, so the text stays text.

const keywords = "and|as|async|await|break|catch|const|continue|declare|def|default|elif|else|export|false|False|finally|for|function|if|import|in|" +
  "interface|lambda|let|namespace|new|None|not|null|of|or|return|throw|true|True|try|undefined|var|while";
const rest = String.raw`(?<string>"""[^]*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\x60[^\x60]*\x60)|(?<!\.)\b(?<keyword>${keywords})\b|\b(?<digits>\d[\d_.]*)`;
const script = new RegExp(String.raw`(?<comment>//.*|/\*[^]*?\*/)|${rest}`, "g");
const starlark = new RegExp(`(?<comment>#.*)|${rest}`, "g");
const longestColoured = 40_000;

/**
 * @param {string} source
 * @param {string} language
 * @returns {Generator<[kind: string, text: string]>} the pieces of the source, in order
 */
function* pieces(source, language) {
  let end = 0;
  const pattern = language === "starlark" || language === "metatool" ? starlark : script;
  for (const match of source.length > longestColoured ? [] : source.matchAll(pattern)) {
    yield ["", source.slice(end, match.index)];
    yield [Object.entries(match.groups ?? {}).find(([, text]) => text)?.[0] ?? "", match[0]];
    end = match.index + match[0].length;
  }
  yield ["", source.slice(end)];
}

/**
 * @param {string} kind
 * @param {string} text
 */
function nodeOf(kind, text) {
  return kind ? Object.assign(document.createElement("span"), {className: kind, textContent: text}) : text;
}

/**
 * Fills a list with the source, a line to an item.
 * @param {Element} list
 * @param {string} source
 * @param {string} language
 */
export function list(list, source, language) {
  const lines = document.createDocumentFragment();
  let line = lines.appendChild(document.createElement("li"));
  for (const [kind, piece] of pieces(source, language)) {
    piece.split("\n").forEach((text, i) => {
      if (i > 0) line = lines.appendChild(document.createElement("li"));
      line.append(nodeOf(kind, text));
    });
  }
  list.replaceChildren(lines);
}

/**
 * Colours a listing or a block of text that names its language.
 * @param {HTMLElement} element
 */
export function colour(element) {
  const language = element.dataset.language;
  if (!language) return;
  if (!(element instanceof HTMLOListElement)) {
    element.replaceChildren(...Array.from(pieces(element.textContent, language), piece => nodeOf(...piece)));
    return;
  }
  const lines = [...element.children];
  list(element, lines.map(line => line.textContent).join("\n"), language);
  const failed = element.children[lines.findIndex(line => line.id === "failed")];
  if (failed instanceof HTMLElement) {
    failed.id = failed.className = "failed";
    element.scrollTop = failed.offsetTop - element.offsetTop - element.clientHeight / 2;
  }
}
