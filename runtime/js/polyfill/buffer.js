// Node's Buffer.
(/** @type {Natives} */ {toBytes, fromBytes}) => {
  const encodings = new Set(["utf8", "hex", "base64", "base64url", "latin1", "ascii", "utf16le"]);

  /** @param {string} name */
  const canonical = name => `${name}`.toLowerCase().replace("-", "").replace("binary", "latin1").replace("ucs2", "utf16le");

  /** @param {string} [name] */
  function encodingNamed(name) {
    const encoding = canonical(name || "utf8");
    if (!encodings.has(encoding)) throw new TypeError(`Unknown encoding: ${name}`);
    return encoding;
  }

  /** @type {(bytes: Uint8Array) => string} */
  const latin1 = bytes => fromBytes(bytes, "latin1");

  /** @type {(value: string | number | Uint8Array, encoding?: string) => Uint8Array} */
  const bytesOf = (value, encoding) => Buffer.from(typeof value === "number" ? [value] : value, encoding);

  class Buffer extends Uint8Array {
    /** @param {any} value @param {any} [encodingOrOffset] @param {number} [length] */
    static from(value, encodingOrOffset, length) {
      if (typeof value === "string" || value instanceof String) return new Buffer(toBytes(`${value}`, encodingNamed(encodingOrOffset)));
      if (value instanceof ArrayBuffer) return new Buffer(value, encodingOrOffset, length);
      if (typeof value === "object" && typeof value?.length === "number") return new Buffer(value);
      if (value?.type === "Buffer" && Array.isArray(value.data)) return new Buffer(value.data);
      throw new TypeError("Buffer.from takes a string, an array, a Buffer or an ArrayBuffer");
    }

    /** @param {number} size @param {string | number | Uint8Array} [fill] @param {string} [encoding] */
    static alloc(size, fill, encoding) { return fill ? new Buffer(size).fill(fill, 0, size, encoding) : new Buffer(size); }
    /** @param {number} size */
    static allocUnsafe(size) { return new Buffer(size); }
    /** @param {unknown} value */
    static isBuffer(value) { return value instanceof Buffer; }
    /** @param {string} name */
    static isEncoding(name) { return encodings.has(canonical(name)); }
    /** @param {any} value @param {string} [encoding] */
    static byteLength(value, encoding) { return value?.byteLength ?? Buffer.from(value, encoding).length; }

    /** @param {Uint8Array} a @param {Uint8Array} b */
    static compare(a, b) {
      const first = latin1(a), second = latin1(b);
      return first < second ? -1 : Number(first > second);
    }

    /** @param {Uint8Array[]} parts */
    static concat(parts, length = parts.reduce((sum, part) => sum + part.length, 0)) {
      const whole = new Buffer(length);
      parts.reduce((at, part) => at + Buffer.prototype.copy.call(part, whole, at), 0);
      return whole;
    }

    /** @param {string} [encoding] @param {number} [end] */
    toString(encoding, start = 0, end = this.length) { return fromBytes(this.subarray(Math.max(start, 0), Math.max(end, 0)), encodingNamed(encoding)); }
    toJSON() { return {type: "Buffer", data: Array.from(this)}; }
    /** @param {number} [start] @param {number} [end] */
    slice(start, end) { return this.subarray(start, end); }
    /** @param {Uint8Array} other */
    equals(other) { return Buffer.compare(this, other) === 0; }
    /** @param {Uint8Array} other @param {number} [otherStart] @param {number} [otherEnd] @param {number} [start] @param {number} [end] */
    compare(other, otherStart, otherEnd, start, end) { return Buffer.compare(this.subarray(start, end), other.subarray(otherStart, otherEnd)); }

    /** @param {Uint8Array} target */
    copy(target, at = 0, start = 0, end = this.length) {
      const part = this.subarray(start, Math.min(end, start + target.length - at));
      target.set(part, at);
      return part.length;
    }

    /** @param {string} text @param {any[]} rest an offset, a length and an encoding, each optional */
    write(text, ...rest) {
      const encoding = encodingNamed(typeof rest.at(-1) === "string" ? rest.pop() : undefined);
      const bytes = Buffer.from(text, encoding), [at = 0, most = Infinity] = rest;
      let length = Math.min(bytes.length, most, this.length - at);
      while (encoding === "utf8" && bytes[length] >> 6 === 0b10) length--;
      return bytes.copy(this, at, 0, length);
    }

    /** @param {string | number | Uint8Array} value @param {any[]} rest a start, an end and an encoding, each optional */
    fill(value, ...rest) {
      const pattern = bytesOf(value, typeof rest.at(-1) === "string" ? rest.pop() : undefined);
      this.subarray(rest[0], rest[1]).forEach((_, i, part) => { part[i] = pattern[i % pattern.length]; });
      return this;
    }
  }

  for (const method of ["indexOf", "lastIndexOf", "includes"]) {
    /** @type {(this: Buffer, sought: string | number | Uint8Array, from?: any, encoding?: string) => number | boolean} */
    const value = function (sought, from, encoding) {
      if (typeof from === "string") [from, encoding] = [undefined, from];
      if (method === "lastIndexOf" && from < -this.length) return -1;
      return latin1(this)[method](latin1(bytesOf(sought, encoding)), from < 0 ? from + this.length : from);
    };
    Object.defineProperty(Buffer.prototype, method, {value});
  }

  const numberTypes = {
    Int8: "Int8", UInt8: "Uint8", Int16: "Int16", UInt16: "Uint16", Int32: "Int32", UInt32: "Uint32",
    BigInt64: "BigInt64", BigUInt64: "BigUint64", Float: "Float32", Double: "Float64",
  };
  for (const [name, type] of Object.entries(numberTypes)) {
    const size = parseInt(type.slice(type.endsWith("8") ? -1 : -2)) / 8;
    for (const order of size === 1 ? [""] : ["LE", "BE"]) {
      /** @type {(this: Buffer, at?: number) => number | bigint} */
      const read = function (at = 0) { return new DataView(this.buffer, this.byteOffset, this.length)["get" + type](at, order === "LE"); };
      /** @type {(this: Buffer, number: number | bigint, at?: number) => number} */
      const write = function (number, at = 0) {
        new DataView(this.buffer, this.byteOffset, this.length)["set" + type](at, number, order === "LE");
        if (!type.startsWith("Float") && Math.abs(Number(read.call(this, at) - number)) >= 1) throw new RangeError(`${number} is out of range for ${name}`);
        return at + size;
      };
      for (const spelling of new Set([name, name.replace("UI", "Ui")])) {
        Object.defineProperties(Buffer.prototype, {["read" + spelling + order]: {value: read}, ["write" + spelling + order]: {value: write}});
      }
    }
  }

  return {Buffer};
};
