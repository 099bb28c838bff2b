// Writes data/ by reading Unicode CLDR's patterns and names off Node's Intl. Run it with `go generate`.
//
// A template is text with fields in braces, as in "{minusSign:-}{currency}{n}" or "{day:2}. {month:#0}".
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";

/** @typedef {{type: string, value: string}} Part */
/** @typedef {Record<string, any>} Options */

const locales = "en-US en-GB en-CA en-AU en-IN de-DE fr-FR es-ES es-MX it-IT pt-BR nl-NL sv-SE ja-JP zh-CN ko-KR".split(" ");
const widths = ["long", "short", "narrow"];
const digits = [undefined, "numeric", "2-digit"];
const styles = [undefined, "full", "long", "medium", "short"];
const zoneStyles = [undefined, "short", "long", "shortOffset", "longOffset"];
const numeric = /^(integer|group|decimal|fraction|infinity)$/;

/** @type {(name: string, data: unknown) => void} */
const write = (name, data) => writeFileSync(`data/${name}.json.gz`, gzipSync(JSON.stringify(data), { level: 9 }));
/** @type {<T>(length: number, item: (i: number) => T) => T[]} */
const times = (length, item) => Array.from({ length }, (_, i) => item(i));
/** @type {<T>(keys: string[], value: (key: string) => T) => Record<string, T>} */
const table = (keys, value) => Object.fromEntries(keys.map((key) => [key, value(key)]));
/** Every combination of the choices, the last varying fastest. @type {(choices: Record<string, unknown[]>) => Options[]} */
const product = (choices) => Object.entries(choices).reduce((all, [name, values]) => all.flatMap((o) => values.map((v) => ({ ...o, [name]: v }))), [{}]);

/** A list of distinct values. */
class Pool {
  /** @type {unknown[]} */ values = [];
  /** @type {Map<string, number>} */ #indexes = new Map();
  /** @param {unknown} value */
  add(value) {
    const key = JSON.stringify(value);
    if (!this.#indexes.has(key)) this.#indexes.set(key, this.values.push(value) - 1);
    return this.#indexes.get(key);
  }
}

/** @type {(parts: Part[], field?: string) => string} */
const template = (parts, field) =>
  parts.map(({ type, value }) => (numeric.test(type) ? "{n}" : type === "literal" ? value : type === field ? `{${type}}` : `{${type}:${value}}`)).join("").replace(/(\{n\})+/, "{n}");

/** The forms for most numbers, for 1 and for 1.0, or null if the wording has more. @type {(form: (n: number, places?: number) => unknown, others?: number[]) => unknown} */
const plural = (form, others = [0, 1.5, 2, 5, 21, 1e6]) => (new Set(others.map((n) => String(form(n)))).size === 1 ? [form(2), form(1), form(1, 1)] : null);

/** @type {(locale: string, options: Options) => (n: number) => string[]} */
function signed(locale, options) {
  const [auto, always] = ["auto", "always"].map((signDisplay) => new Intl.NumberFormat(locale, { ...options, signDisplay }));
  return (n) => [auto.formatToParts(n), always.formatToParts(n), auto.formatToParts(-n)].map((parts) => template(parts, "currency"));
}

/** @type {(locale: string, options: Options) => object} */
function layout(locale, options) {
  const format = new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: 1 });
  const texts = (/** @type {number} */ n, /** @type {string} */ type) => format.formatToParts(options.style === "percent" ? n / 100 : n).filter((p) => p.type === type).map((p) => p.value);
  const scale = (/** @type {number} */ magnitude) => {
    const parts = new Intl.NumberFormat(locale, { ...options, useGrouping: false }).formatToParts(2 * 10 ** magnitude);
    const forms = [options, { ...options, minimumFractionDigits: 1 }].map((o) => signed(locale, o));
    return { shift: magnitude + 1 - parts.find((p) => p.type === "integer").value.length, forms: plural((n, places = 0) => forms[places](n * 10 ** magnitude), [1.5, 2, 5]) };
  };
  return {
    decimal: texts(1, "decimal")[0],
    group: texts(1e30, "group")[0],
    groupSize: texts(1e30, "integer").at(-2).length,
    minGrouping: texts(1000, "group").length ? 1 : 2,
    infinite: signed(locale, options)(Infinity),
    scales: times(options.notation ? 21 : 1, scale),
  };
}

/** @param {string} locale */
function numbers(locale) {
  const layouts = new Pool(), known = new Map();
  const family = (/** @type {Options} */ options) => ({
    standard: layouts.add(layout(locale, options)),
    accounting: layouts.add(layout(locale, { ...options, currencySign: "accounting" })),
    short: layouts.add(layout(locale, { ...options, notation: "compact" })),
    long: layouts.add(layout(locale, { ...options, notation: "compact", compactDisplay: "long" })),
  });
  const money = (/** @type {string} */ currency, /** @type {string} */ currencyDisplay) => {
    const options = { style: "currency", currency, currencyDisplay };
    const parts = new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: 2 }).formatToParts(-12345);
    const symbol = parts.find((p) => p.type === "currency").value;
    const kind = parts.map((p) => (p.type === "currency" ? [/^\p{S}/u.test(symbol), /\p{S}$/u.test(symbol), /\p{L}$/u.test(symbol)] : p.value)).join();
    if (!known.has(kind)) known.set(kind, family(options));
    return { symbol: symbol === currency ? undefined : symbol, layouts: known.get(kind) };
  };
  const notations = { decimal: { layouts: family({}) }, percent: { layouts: { standard: layouts.add(layout(locale, { style: "percent" })) } }, currency: money("QQQ", "code") };
  for (const { code, display } of product({ code: [...Intl.supportedValuesOf("currency"), "XXX"], display: ["symbol", "narrowSymbol", "code"] })) {
    const found = money(code, display);
    if (found.symbol || found.layouts !== notations.currency.layouts) notations[`${code} ${display}`] = found;
  }
  const measure = (/** @type {Options} */ options) => {
    const formats = times(2, (places) => new Intl.NumberFormat(locale, { ...options, minimumFractionDigits: places, maximumFractionDigits: 1 }));
    return plural((n, places = 0) => template(formats[places].formatToParts(n)));
  };
  const units = [...Intl.supportedValuesOf("unit").filter((unit) => unit !== "percent"), "kilometer-per-hour", "mile-per-hour", "meter-per-second", "megabyte-per-second", "megabit-per-second"];
  const measures = {};
  for (const { unit, unitDisplay } of product({ unit: units, unitDisplay: locale.startsWith("en") ? widths : ["short"] })) measures[`${unit} ${unitDisplay}`] = measure({ style: "unit", unit, unitDisplay }) ?? undefined;
  for (const currency of locale.startsWith("en") ? "USD EUR GBP JPY CAD AUD CHF CNY INR BRL MXN SEK".split(" ") : []) measures[`${currency} name`] = measure({ style: "currency", currency, currencyDisplay: "name" });
  return { notations, layouts: layouts.values, measures, nan: NaN.toLocaleString(locale) };
}

/** @param {string} locale */
function dates(locale) {
  const names = new Pool(), patterns = new Pool(), known = new Map();
  const samples = {
    month: times(12, (i) => Date.UTC(2003, i, 4)),
    weekday: times(7, (i) => Date.UTC(2003, 1, 2 + i)),
    dayPeriod: times(24, (i) => Date.UTC(2003, 1, 4, i, 6)),
  };
  const pattern = (/** @type {Options} */ options) => {
    const format = new Intl.DateTimeFormat(locale, { ...options, timeZone: "UTC" });
    const field = (/** @type {Part} */ { type, value }) => {
      if (type === "literal") return value;
      if (type === "timeZoneName" || type === "fractionalSecond") return `{${type}}`;
      if (/^\d+$/.test(value)) return `{${type}:${value.length}}`;
      const key = `${type} ${value} ${options[type]}`;
      if (type === "month" || !known.has(key)) known.set(key, names.add(samples[type].map((at) => format.formatToParts(at).find((p) => p.type === type).value)));
      return `{${type}:#${known.get(key)}}`;
    };
    return format.formatToParts(Date.UTC(2003, 1, 4, 5, 6, 7)).map(field).join("");
  };
  const weekday = [undefined, ...widths], hourCycle = ["h12", "h23"];
  const days = product({ weekday, year: digits, month: [...digits, ...widths], day: digits });
  const clock = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
  const clocks = product({ weekday, hourCycle, timeZoneName: zoneStyles, hour: digits, minute: digits, second: digits, fractionalSecondDigits: [undefined, 3] });
  const cycle = (/** @type {Options} */ options) => new Intl.DateTimeFormat(locale, { hour: "numeric", ...options }).resolvedOptions().hourCycle;
  const offset = (/** @type {string} */ timeZoneName) =>
    ["+00:00", "+03:00", "+03:45", "-03:00", "-03:45"].map((zone) => zoneName(locale, zone, timeZoneName)(0).replace("45", "{mm}").replace("03", "{hh}").replace("3", "{h}"));
  return {
    days: days.map((o) => patterns.add(pattern(o))),
    daysWithClock: days.map((o) => patterns.add(pattern({ ...o, ...clock }).replace(pattern(clock), "{clock}"))),
    clocks: clocks.map((o) => patterns.add(pattern(o))),
    styles: product({ hourCycle, dateStyle: styles, timeStyle: styles }).map((o) => patterns.add(pattern(o))),
    patterns: patterns.values, names: names.values,
    cycle: cycle({}), cycle12: cycle({ hour12: true }),
    offsets: { short: offset("shortOffset"), long: offset("longOffset") },
  };
}

/** @type {(locale: string, timeZone: string, timeZoneName: string) => (at: number) => string} */
function zoneName(locale, timeZone, timeZoneName) {
  const format = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName, hour: "numeric" });
  return (at) => format.formatToParts(at).find((p) => p.type === "timeZoneName").value;
}

/** Describes a zone: the name of each offset that it has today, and since when those names have held. @type {(id: string, names: Pool) => object} */
function zone(id, names) {
  const english = zoneName("en", id, "long"), offset = zoneName("en", id, "longOffset");
  const today = [Date.UTC(2026, 0, 15), Date.UTC(2026, 6, 15)];
  const label = (/** @type {number} */ at) => offset(at) + english(at), labels = today.map(label);
  let quarter = 56 * 4;
  while (quarter > 0 && labels.includes(label(Date.UTC(1970, 3 * (quarter - 1), 15)))) quarter--;
  const namers = locales.map((locale) => ["short", "long"].map((width) => zoneName(locale, id, width)));
  const minutes = (/** @type {number} */ at) => ((m) => (m ? Number(m[1] + "1") * (m[2] * 60 + +m[3]) : 0))(/([+-])(\d+):(\d+)/.exec(offset(at)));
  const entry = (/** @type {number} */ at) => [minutes(at), names.add(namers.map((pair) => pair.map((name) => name(at).replace(/^(GMT|UTC)[-+−].*/, ""))))];
  return { since: id === "UTC" ? -1e13 : Date.UTC(1970, 3 * quarter, 15) / 1000, names: Object.fromEntries(today.map(entry)) };
}

/** @param {string} locale */
function phrases(locale) {
  const relative = {}, lists = {};
  for (const { unit, style } of product({ unit: "year quarter month week day hour minute second".split(" "), style: widths })) {
    const [always, auto] = ["always", "auto"].map((numeric) => new Intl.RelativeTimeFormat(locale, { style, numeric }));
    const [past, future] = [-1, 1].map((sign) => plural((n) => template(always.formatToParts(sign * n, unit))));
    const words = table(["-2", "-1", "0", "1", "2"], (n) => (auto.format(+n, unit) === always.format(+n, unit) ? undefined : auto.format(+n, unit)));
    if (past && future) relative[`${unit} ${style}`] = { past, future, words };
  }
  // Spanish conjunctions change with the sound that follows them.
  for (const { type, style } of locale.startsWith("es") ? [] : product({ type: ["conjunction", "disjunction", "unit"], style: widths })) {
    const joints = (/** @type {string} */ items) => new Intl.ListFormat(locale, { type, style }).format([...items]).split("@").slice(1, -1);
    lists[`${type} ${style}`] = [...joints("@@"), ...joints("@@@@")];
  }
  return { relative, lists };
}

const zoneFiles = readFileSync(`${process.env.GOROOT}/lib/time/zoneinfo.zip`, "latin1").split("PK\x01\x02").slice(1).map((entry) => entry.slice(42, 42 + entry.charCodeAt(24)));
const ids = Object.fromEntries(zoneFiles.filter((name) => name !== "Factory").map((timeZone) => [timeZone.toLowerCase(), new Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone]));
const zoneNames = new Pool();
write("zones", { ids, zones: table([...new Set(Object.values(ids))], (id) => zone(id, zoneNames)) });
write("currencies", table(Intl.supportedValuesOf("currency"), (currency) => new Intl.NumberFormat("en", { style: "currency", currency }).resolvedOptions().maximumFractionDigits));
locales.forEach((locale, i) => {
  write(`${locale}.numbers`, numbers(locale));
  write(`${locale}.dates`, { ...dates(locale), zoneNames: zoneNames.values.map((names) => names[i]) });
  write(`${locale}.phrases`, phrases(locale));
});
