// The parts of ECMAScript that the engine lacks.
() => {
  /** @type {(object: object, name: string, value: unknown) => void} */
  const define = (object, name, value) => Object.defineProperty(object, name, {value, writable: true, configurable: true});

  /** @type {(items: any, map?: (item: unknown, index: number) => unknown, self?: unknown) => Promise<unknown[]>} */
  async function fromAsync(items, map, self) {
    const list = [];
    for await (const item of items[Symbol.asyncIterator] || items[Symbol.iterator] ? items : Array.from(items)) {
      list.push(map ? await map.call(self, item, list.length) : item);
    }
    return list;
  }

  // esbuild lowers an async generator to a plain one that yields an Awaiting for each await.
  class Awaiting {
    /**
     * @param {unknown} promise
     * @param {unknown} isDelegated whether it is a step of yield*
     */
    constructor(promise, isDelegated) {
      this.promise = promise;
      this.isDelegated = isDelegated;
    }
  }

  /** @typedef {"next" | "throw" | "return"} Step */

  /** @type {(self: unknown, args: unknown[], body: (...args: unknown[]) => Generator) => object} */
  function asyncGenerator(self, args, body) {
    const generator = body.apply(self, args);
    let unanswered = 0;
    /** @type {Promise<unknown>} */
    let latest;

    /** @type {(step: Step, input: unknown) => Promise<IteratorResult<unknown>>} */
    async function resume(step, input) {
      try {
        for (;;) {
          const {value, done} = generator[step](input), isAwait = value instanceof Awaiting;
          try {
            input = await (isAwait ? value.promise : value);
            if (!isAwait) return {value: input, done};
            if (step !== "return" || !value.isDelegated) step = "next";
          } catch (error) {
            [step, input] = ["throw", error];
          }
        }
      } finally {
        unanswered--;
      }
    }

    /** @type {(step: Step) => (input: unknown) => Promise<unknown>} */
    const inTurn = step => input => {
      const run = () => resume(step, input);
      return latest = unanswered++ ? latest.then(run, run) : run();
    };
    return {[Symbol.asyncIterator]() { return this; }, next: inTurn("next"), throw: inTurn("throw"), return: inTurn("return")};
  }

  function install() {
    define(Array, "fromAsync", fromAsync);
    define(Error, "captureStackTrace", (/** @type {object} */ target) => "stack" in target || define(target, "stack", new Error().stack));
    for (const name of ["dispose", "asyncDispose"]) define(Symbol, name, Symbol.for(`Symbol.${name}`));
    for (const name of ["lastMatch", "lastParen", ...Array.from("123456789&", group => "$" + group)]) {
      Object.defineProperty(RegExp, name, {
        get() {
          throw new TypeError(`RegExp.${name} is not supported; use the array that match or exec returns`);
        },
      });
    }
  }

  // A run is short, so nothing is ever collected, which the standard allows.
  class WeakRef {
    #target;
    /** @param {object} target */
    constructor(target) { this.#target = target; }
    deref() { return this.#target; }
  }

  class FinalizationRegistry {
    register() {}
    unregister() { return false; }
  }

  /** @type {(base: bigint, exponent: bigint) => bigint} */
  const bigPower = (base, exponent) => base ** exponent;

  return {install, Awaiting, asyncGenerator, bigPower, WeakRef, FinalizationRegistry};
};
