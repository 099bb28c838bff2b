// Regular expressions that the engine cannot run. Every method of strings and of RegExp goes through a subclass's exec.
/** @param {Natives} natives */
({needsMatcher, matcherFor}) => {
  const mostCompiled = 256;

  /** @typedef {{plain: RegExp, flags: string, names: string[], find: Find}} Pattern */

  /** @type {Map<string, Pattern>} */
  const compiled = new Map();

  /** @type {(source: string, flags: string) => Pattern} */
  function compile(source, flags) {
    const key = flags + "/" + source;
    let known = compiled.get(key);
    if (!known) {
      const [names, find] = matcherFor(source, flags);
      const plain = new RegExp(source, flags.replace("d", "").replace("v", "u"));
      if (compiled.size === mostCompiled) compiled.clear();
      compiled.set(key, known = {plain, flags: [...flags].sort().join(""), names: [...names], find});
    }
    return known;
  }

  /** @type {<T>(parts: T[], names: string[]) => Record<string, T> | undefined} */
  function byName(parts, names) {
    let groups;
    for (let i = 1; i < names.length; i++) {
      if (names[i]) (groups ??= Object.create(null))[names[i]] ??= parts[i];
    }
    return groups;
  }

  /** @type {(text: string, spans: ReturnType<Find>) => string[]} */
  const cut = (text, spans) => spans.map(span => span && text.slice(span[0], span[1]));

  class Mended extends RegExp {
    #pattern;

    /**
     * @param {string | RegExp} source
     * @param {string} flags
     */
    constructor(source, flags = /** @type {RegExp} */ (source).flags) {
      const pattern = compile(typeof source === "string" ? source : source.source, flags);
      super(pattern.plain);
      Object.setPrototypeOf(this, new.target.prototype); // The engine gives a copy the class of its original.
      this.#pattern = pattern;
    }

    get flags() { return this.#pattern.flags; }
    get hasIndices() { return this.flags.includes("d"); }
    get unicode() { return this.flags.includes("u"); }
    get unicodeSets() { return this.flags.includes("v"); }

    /** @param {unknown} subject */
    exec(subject) {
      const {names, find} = this.#pattern, input = String(subject), advances = this.global || this.sticky;
      const spans = find(input, advances ? Math.max(this.lastIndex, 0) : 0);
      if (advances) this.lastIndex = spans[0]?.[1] ?? 0;
      if (spans.length === 0) return null;
      const match = /** @type {any} */ (cut(input, spans));
      match.index = spans[0][0];
      match.input = input;
      match.groups = byName(match, names);
      if (this.hasIndices) match.indices = Object.assign(spans, {groups: byName(spans, names)});
      return match;
    }

    /** @type {(subject: string, limit?: number) => string[]} The inherited one calls exec for each character. */
    [Symbol.split](subject, limit = -1) {
      const {find} = compile(this.source, this.flags.replace("y", "")), input = String(subject), parts = [];
      if (input === "" && find(input, 0).length > 0) return [];
      let start = 0;
      for (let from = 0, spans; (spans = find(input, from))[0]?.[0] < input.length;) {
        if (spans[0][1] === start) {
          from++;
        } else {
          parts.push(input.slice(start, spans[0][0]), ...cut(input, spans.slice(1)));
          from = start = spans[0][1];
        }
      }
      return [...parts, input.slice(start)].slice(0, limit >>> 0);
    }
  }

  /** @type {(pattern?: unknown, flags?: unknown) => RegExp} */
  function create(pattern = "", flags = pattern instanceof RegExp ? pattern.flags : "") {
    const source = pattern instanceof RegExp ? pattern.source : String(pattern), letters = String(flags);
    const isMended = compiled.has(letters + "/" + source) || needsMatcher(source, letters);
    return isMended ? new Mended(source, letters) : new RegExp(/** @type {string} */ (pattern), letters);
  }

  return {create};
};
