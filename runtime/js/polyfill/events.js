// Events, and the cancellation that is built on them.
(/** @type {Natives} */ {setDeadline}) => {
  const legacyCodes = {InvalidCharacterError: 5, NotFoundError: 8, NotSupportedError: 9, InvalidStateError: 11, AbortError: 20, TimeoutError: 23, DataCloneError: 25};

  class DOMException extends Error {
    constructor(message = "", name = "Error") {
      super(message);
      Object.defineProperty(this, "name", {value: name, configurable: true});
    }
    get code() { return legacyCodes[this.name] ?? 0; }
  }

  class Event {
    defaultPrevented = false;
    /** @type {EventTarget | null} */
    target = null;
    /** @param {string} type */
    constructor(type, {cancelable = false} = {}) {
      this.type = type;
      this.cancelable = cancelable;
    }
    get currentTarget() { return this.target; }
    preventDefault() { this.defaultPrevented = this.cancelable; }
  }

  class CustomEvent extends Event {
    /** @param {string} type @param {{cancelable?: boolean, detail?: unknown}} [options] */
    constructor(type, options) {
      super(type, options);
      this.detail = options?.detail ?? null;
    }
  }

  /** @typedef {((event: Event) => void) | {handleEvent(event: Event): void}} Listener */

  class EventTarget {
    /** By type, each listener and whether it is called only once. @type {Map<string, Map<Listener, boolean>>} */
    #listeners = new Map();

    /** @param {string} type @param {Listener} listener @param {{once?: boolean, signal?: AbortSignal}} [options] */
    addEventListener(type, listener, options) {
      const listeners = this.#listeners.get(type) ?? new Map();
      if (!listener || listeners.has(listener) || options?.signal?.aborted) return;
      this.#listeners.set(type, listeners.set(listener, Boolean(options?.once)));
      options?.signal?.addEventListener("abort", () => listeners.delete(listener));
    }

    /** @param {string} type @param {Listener} listener */
    removeEventListener(type, listener) { this.#listeners.get(type)?.delete(listener); }

    /** @param {Event} event */
    dispatchEvent(event) {
      const listeners = this.#listeners.get(event.type) ?? new Map();
      event.target = this;
      for (const [listener, once] of [...listeners]) {
        if (!listeners.has(listener)) continue;
        if (once) listeners.delete(listener);
        if (typeof listener === "function") listener.call(this, event);
        else listener.handleEvent(event);
      }
      return !event.defaultPrevented;
    }
  }

  /** @type {(signal: AbortSignal, reason?: unknown) => AbortSignal} */
  function abort(signal, reason = new DOMException("This operation was aborted", "AbortError")) {
    if (!signal.aborted) {
      const event = new Event("abort");
      Object.assign(signal, {aborted: true, reason}).dispatchEvent(event);
      signal.onabort?.(event);
    }
    return signal;
  }

  class AbortSignal extends EventTarget {
    aborted = false;
    /** @type {unknown} */
    reason;
    /** @type {((event: Event) => void) | null} */
    onabort = null;

    throwIfAborted() {
      if (this.aborted) throw this.reason;
    }

    /** @param {unknown} [reason] */
    static abort(reason) { return abort(new AbortSignal(), reason); }

    /** @param {number} ms */
    static timeout(ms) {
      const signal = new AbortSignal(), reason = new DOMException("The operation was aborted due to timeout", "TimeoutError");
      setDeadline(() => abort(signal, reason), ms);
      return signal;
    }

    /** @param {Iterable<AbortSignal>} sources */
    static any(sources) {
      const signal = new AbortSignal();
      for (const source of sources) {
        if (source.aborted) return abort(signal, source.reason);
        source.addEventListener("abort", () => abort(signal, source.reason));
      }
      return signal;
    }
  }

  class AbortController {
    signal = new AbortSignal();
    /** @param {unknown} [reason] */
    abort(reason) { abort(this.signal, reason); }
  }

  return {DOMException, Event, CustomEvent, EventTarget, AbortSignal, AbortController};
};
