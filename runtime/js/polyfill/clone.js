// structuredClone.
() => {
  const errorClasses = {EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError};

  /** @type {(what: string) => Error} */
  const refusal = what => new DOMException(`${what} could not be cloned.`, "DataCloneError");

  /** Copies an object that holds no other, or makes an empty one of its kind. @param {any} value */
  function shell(value) {
    if (Array.isArray(value)) return new Array(value.length);
    const tag = value[Symbol.toStringTag];
    if (value instanceof Date) return new Date(value.getTime());
    if (value instanceof RegExp) return new (/** @type {RegExpConstructor} */ (value.constructor))(value.source, value.flags);
    if (value instanceof Error) return new (errorClasses[value.name] ?? Error)(value.message);
    if (value instanceof Number || value instanceof String || value instanceof Boolean) return Object(value.valueOf());
    if (tag === undefined) return {};
    if (value instanceof Map) return new Map();
    if (value instanceof Set) return new Set();
    if (value instanceof ArrayBuffer) return value.slice(0);
    if (value instanceof DataView) return new DataView(value.buffer.slice(0), value.byteOffset, value.byteLength);
    if (ArrayBuffer.isView(value)) return new globalThis[tag](value);
    throw refusal(`#<${tag}>`);
  }

  /** @type {(value: any, seen: Map<object, object>) => any} */
  function clone(value, seen) {
    if (typeof value === "function" || typeof value === "symbol") throw refusal(String(value));
    if (typeof value !== "object" || value === null) return value;
    if (seen.has(value)) return seen.get(value);
    const copy = shell(value);
    seen.set(value, copy);
    if (copy.constructor === Object || Array.isArray(copy)) {
      for (const key of Object.keys(value)) {
        const field = clone(value[key], seen);
        if (key === "__proto__") Object.defineProperty(copy, key, {value: field, enumerable: true, writable: true, configurable: true});
        else copy[key] = field;
      }
    } else if (copy instanceof Map) {
      for (const [key, item] of value) copy.set(clone(key, seen), clone(item, seen));
    } else if (copy instanceof Set) {
      for (const item of value) copy.add(clone(item, seen));
    } else if (copy instanceof Error && "cause" in value) {
      Object.defineProperty(copy, "cause", {value: clone(value.cause, seen), writable: true, configurable: true});
    }
    return copy;
  }

  /** @param {unknown} value @param {{transfer?: unknown[]}} [options] */
  function structuredClone(value, options) {
    if (options?.transfer?.length) throw new TypeError("structuredClone does not support transfer");
    return clone(value, new Map());
  }

  return {structuredClone};
};
