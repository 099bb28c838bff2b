// A seeded grid of locales, options and values. It returns a line for each of params.size cases.
let seed = 1;
const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
const pick = (...choices) => choices[Math.floor(random() * choices.length)];
const some = (chance, choices) => Object.fromEntries(Object.entries(choices).filter(() => random() < chance).map(([name, values]) => [name, pick(...values)]));
const locale = () => pick(..."en en-US en-US en-GB en-CA en-AU en-IN de de-DE fr fr-FR es es-ES es-MX it-IT pt pt-BR nl-NL sv-SE ja-JP zh zh-CN ko-KR".split(" "));
const number = () => pick(0, -0, 1, -1, 1.005, 2.5, 999.9995, 999999, 1e6, 1e21, 1e-7, NaN, -Infinity, ...Array.from({ length: 14 }, () => Number(`${Math.floor(random() * 2e5) - 5e4}e${Math.floor(random() * 16) - 7}`)));
const digits = ["numeric", "2-digit"], widths = ["long", "short", "narrow"], styles = ["full", "long", "medium", "short"];
const zones = "UTC America/New_York America/Los_Angeles Europe/London Europe/Berlin Asia/Kolkata asia/tokyo Australia/Sydney America/Sao_Paulo Asia/Kathmandu America/St_Johns Europe/Dublin Etc/GMT+5 +05:30".split(" ");
const instant = () => Math.floor(pick(1.5e12, 1.5e12, 1.5e12, 1e12, -1e12) + random() * 2.6e11);
const dateOptions = () => ({
  ...some(0.7, { timeZone: zones }), ...some(0.2, { hour12: [true, false], hourCycle: ["h12", "h23"] }),
  ...(random() < 0.2 ? some(0.7, { dateStyle: styles, timeStyle: styles }) : {
    ...some(pick(0, 0.6, 0.9), { weekday: widths, year: digits, month: [...digits, ...widths], day: digits }),
    ...some(pick(0, 0.7, 1), { hour: digits, minute: digits }),
    ...some(0.2, { second: digits, timeZoneName: ["short", "long", "shortOffset", "longOffset"] }), ...some(0.05, { fractionalSecondDigits: [1, 3] }),
  }),
});
const numberOptions = () => ({
  ...pick({}, { style: "percent" }, { style: "unit", unit: pick("byte", "kilometer", "hour", "celsius", "mile-per-hour"), ...some(0.5, { unitDisplay: widths }) },
    ...Array(2).fill({ style: "currency", currency: pick("USD", "EUR", "GBP", "JPY", "chf", "INR", "BRL", "SEK", "KWD", "CAD"), ...some(0.3, { currencyDisplay: ["code", "narrowSymbol", "name"], currencySign: ["accounting"] }) })),
  ...some(0.25, { notation: ["compact"], compactDisplay: ["long"], maximumFractionDigits: [0, 1, 2, 5] }),
  ...some(0.12, {
    minimumFractionDigits: [0, 1, 2], minimumSignificantDigits: [1, 3], maximumSignificantDigits: [3, 5], minimumIntegerDigits: [2, 5], useGrouping: [true, false, "min2", "auto"],
    signDisplay: ["always", "exceptZero", "negative", "never"], roundingMode: ["ceil", "floor", "trunc", "expand", "halfEven", "halfCeil", "halfTrunc"], trailingZeroDisplay: ["stripIfInteger"],
  }),
});
const pieces = [..."aAbBzZeéÉèäÄåöøñnNoßsæç019 _-.,:'/@#$%&+(!?~€’‘“”—яЯα中文あ😀🚀🥳✅", "10", "007", "123456789", "1234567890", "ss", "ae", "e\u0301", "ch"];
const word = (from = pieces, most = 4) => Array.from({ length: 1 + random() * most }, () => pick(...from)).join("");
const prose = ["Hello", "can't", "3.14", "a_b", "é", " ", " ", ". ", "? ", ",", ":", "@", "-", "\n", "👨‍👩‍👧", "🇩🇪", "👍🏽", "e\u0301", "U.S."];
const use = (name, method, options, ...values) => {
  const tag = locale();
  // V8 misreads its own patterns in two cases, which docs/intl.md lists.
  if (method === "resolvedOptions" && (options.trailingZeroDisplay || (name === "DateTimeFormat" && (!tag.startsWith("en") || (options.weekday && !options.day))))) method = "format";
  return [[name, method, tag, options, values.map(String)], () => new Intl[name](tag, options)[method](...values)];
};
const call = (value, method, ...rest) => [[method, typeof value === "object" ? +value : String(value), ...rest], () => value[method](...rest)];
const kinds = [
  () => use("NumberFormat", pick("format", "format", "formatToParts", "resolvedOptions"), numberOptions(), number()),
  () => call(pick(number(), number(), 12345678901234567890123n), "toLocaleString", locale(), numberOptions()),
  () => use("DateTimeFormat", pick("format", "format", "formatToParts", "resolvedOptions"), dateOptions(), instant()),
  () => call(new Date(instant()), pick("toLocaleString", "toLocaleDateString", "toLocaleTimeString"), locale(), dateOptions()),
  () => ((start) => call(start + word(), "localeCompare", start + word(), locale(), some(0.4, { numeric: [true], sensitivity: ["base", "accent"] })))(pick("", word())),
  () => pick(
    () => use("RelativeTimeFormat", "format", some(0.5, { style: widths, numeric: ["auto"] }), pick(-2, -1, 0, 1, 2, 1.5, -1234, 30), pick("day", "hours", "year", "week", "second")),
    () => use("ListFormat", "format", some(0.5, { style: widths, type: ["disjunction", "unit"] }), ["a", "b", "c", "d", "e"].slice(random() * 6)),
    () => use("PluralRules", "select", some(0.5, { type: ["ordinal"], minimumFractionDigits: [1] }), pick(0, 1, 2, 3, 11, 22, 103, 1.5)),
    () => (([label, run]) => [label, () => [...run()].map((s) => [s.segment, s.index, s.isWordLike])])(use("Segmenter", "segment", { granularity: pick("grapheme", "word", "sentence") }, word(prose, 7))),
  )(),
];
return Array.from({ length: params.size }, (_, i) => {
  const [label, run] = kinds[i % kinds.length]();
  let outcome;
  try {
    outcome = JSON.stringify(run());
  } catch (error) {
    outcome = error.name === "RangeError" && /not supported/.test(error.message) ? `refused${params.labelled ? ": " + error.message : ""}` : error.name;
  }
  return `${params.labelled ? JSON.stringify(label) + "\t" : ""}${outcome}`;
});
