// URL and URLSearchParams.
(/** @type {Natives} */ {parseURL, toBytes, fromBytes}) => {
  /** @param {string} text */
  const formEncode = text => encodeURIComponent(text.toWellFormed())
    .replace(/[!'()~]/g, mark => "%" + mark.charCodeAt(0).toString(16).toUpperCase()).replaceAll("%20", "+");

  /** @param {string} text */
  const formDecode = text => text.replaceAll("+", " ")
    .replace(/(?:%[\da-f]{2})+/gi, run => fromBytes(new Uint8Array(toBytes(run.replaceAll("%", ""), "hex")), "utf8"));

  /** @param {string} query */
  const parseQuery = query => query.replace(/^\?/, "").split("&").filter(Boolean).map(field => {
    const [name, ...value] = field.split("=");
    return [formDecode(name), formDecode(value.join("="))];
  });

  /** Gives parameters the query of a URL, and has them report each change. @type {(params: URLSearchParams, url: ParsedURL) => void} */
  let attach;

  class URLSearchParams {
    /** @type {string[][]} */
    #pairs;
    /** @type {ParsedURL | undefined} */
    #url;

    static {
      attach = (params, url) => {
        params.#pairs = parseQuery(url.Search());
        params.#url = url;
      };
    }

    /** @param {any} init a query, pairs, or an object */
    constructor(init = "") {
      this.#pairs = typeof init !== "object" ? parseQuery(`${init}`) : Array.from(init?.[Symbol.iterator] ? init : Object.entries(init ?? {}), pair => {
        if (typeof pair !== "object" || pair.length !== 2) throw new TypeError("Each query pair must be an iterable [name, value] tuple");
        return [`${pair[0]}`, `${pair[1]}`];
      });
    }

    #changed() { this.#url?.SetSearch(this.toString()); }

    /** @type {(name: string, value?: string) => (pair: string[]) => boolean} */
    #matching(name, value) { return pair => pair[0] === `${name}` && (value === undefined || pair[1] === `${value}`); }

    get size() { return this.#pairs.length; }
    /** @param {string} name */
    get(name) { return this.#pairs.find(this.#matching(name))?.[1] ?? null; }
    /** @param {string} name */
    getAll(name) { return this.#pairs.filter(this.#matching(name)).map(pair => pair[1]); }
    /** @param {string} name @param {string} [value] */
    has(name, value) { return this.#pairs.some(this.#matching(name, value)); }

    /** @param {string} name @param {string} value */
    append(name, value) {
      this.#pairs.push([`${name}`, `${value}`]);
      this.#changed();
    }

    /** @param {string} name @param {string} value */
    set(name, value) {
      const first = this.#pairs.find(this.#matching(name));
      if (!first) return this.append(name, value);
      first[1] = `${value}`;
      this.#pairs = this.#pairs.filter(pair => pair === first || pair[0] !== first[0]);
      this.#changed();
    }

    /** @param {string} name @param {string} [value] */
    delete(name, value) {
      const matches = this.#matching(name, value);
      this.#pairs = this.#pairs.filter(pair => !matches(pair));
      this.#changed();
    }

    sort() {
      this.#pairs.sort(([a], [b]) => a < b ? -1 : Number(a > b));
      this.#changed();
    }

    * entries() { for (let i = 0; i < this.#pairs.length; i++) yield [...this.#pairs[i]]; }
    * keys() { for (const [name] of this) yield name; }
    * values() { for (const [, value] of this) yield value; }
    /** @param {(value: string, name: string, params: URLSearchParams) => void} visit @param {unknown} [self] */
    forEach(visit, self) { for (const [name, value] of this) visit.call(self, value, name, this); }
    [Symbol.iterator]() { return this.entries(); }
    get [Symbol.toStringTag]() { return "URLSearchParams"; }
    toString() { return this.#pairs.map(pair => pair.map(formEncode).join("=")).join("&"); }
  }

  /** @type {(text: unknown, base?: unknown) => ParsedURL | null} */
  const tryParse = (text, base) => base === "" ? null : parseURL(`${text}`, base === undefined ? "" : `${base}`);

  /** @type {(text: unknown, base?: unknown) => ParsedURL} */
  function parse(text, base) {
    const parsed = tryParse(text, base);
    if (!parsed) throw Object.assign(new TypeError("Invalid URL"), {code: "ERR_INVALID_URL", input: `${text}`});
    return parsed;
  }

  class URL {
    #url;
    /** @type {URLSearchParams | undefined} */
    #params;

    /** @param {string | URL} text @param {string | URL} [base] */
    constructor(text, base) { this.#url = parse(text, base); }
    /** @param {string | URL} text @param {string | URL} [base] */
    static canParse(text, base) { return tryParse(text, base) !== null; }
    /** @param {string | URL} text @param {string | URL} [base] */
    static parse(text, base) { return URL.canParse(text, base) ? new URL(text, base) : null; }

    static {
      for (const part of ["Protocol", "Username", "Password", "Host", "Hostname", "Port", "Pathname", "Search", "Hash"]) {
        Object.defineProperty(this.prototype, part.toLowerCase(), {
          get() { return this.#url[part](); },
          /** @param {string | number} value */
          set(value) {
            this.#url["Set" + part](`${value}`);
            if (this.#params) attach(this.#params, this.#url);
          },
        });
      }
    }

    get href() { return this.#url.Href(false); }
    /** @param {string | URL} text */
    set href(text) {
      this.#url = parse(text);
      if (this.#params) attach(this.#params, this.#url);
    }

    /** @returns {string} */
    get origin() {
      const protocol = this.#url.Protocol();
      if (protocol === "blob:") return URL.parse(this.#url.Pathname())?.origin ?? "null";
      return /^(https?|wss?|ftp):$/.test(protocol) ? `${protocol}//${this.#url.Host()}` : "null";
    }

    get searchParams() {
      if (!this.#params) attach(this.#params = new URLSearchParams(), this.#url);
      return this.#params;
    }

    get [Symbol.toStringTag]() { return "URL"; }
    toString() { return this.href; }
    toJSON() { return this.href; }
  }

  return {URL, URLSearchParams};
};
