// TextEncoder, TextDecoder, atob and btoa.
(/** @type {Natives} */ {toBytes, fromBytes, charsetName}) => {
  class TextEncoder {
    get encoding() { return "utf-8"; }
    encode(text = "") { return new Uint8Array(toBytes(`${text}`, "utf8")); }
  }

  /** Counts the bytes at the end that begin a UTF-8 sequence and do not finish it. @param {Uint8Array} bytes */
  function unfinished(bytes) {
    for (let count = 1; count <= Math.min(3, bytes.length); count++) {
      const byte = bytes[bytes.length - count];
      if (byte < 0x80) break;
      if (byte >= 0xc0) return Math.clz32(~byte << 24) > count ? count : 0;
    }
    return 0;
  }

  class TextDecoder {
    #held = new Uint8Array();
    #midStream = false;

    constructor(label = "utf-8", {fatal = false, ignoreBOM = false} = {}) {
      this.encoding = charsetName(label);
      this.fatal = fatal;
      this.ignoreBOM = ignoreBOM;
      if (!this.encoding) throw new RangeError(`The "${label}" encoding is not supported`);
    }

    /** @param {ArrayBuffer | ArrayBufferView} input */
    decode(input = new ArrayBuffer(0), {stream = false} = {}) {
      if (!ArrayBuffer.isView(input) && !(input instanceof ArrayBuffer)) throw new TypeError("decode takes an ArrayBuffer or a view of one");
      if ((stream || this.fatal) && this.encoding !== "utf-8") throw new TypeError("stream and fatal are supported only for UTF-8");
      const bytes = new Uint8Array(this.#held.length + input.byteLength);
      bytes.set(this.#held);
      bytes.set(ArrayBuffer.isView(input) ? new Uint8Array(input.buffer, input.byteOffset, input.byteLength) : new Uint8Array(input), this.#held.length);
      const whole = bytes.subarray(0, bytes.length - (stream ? unfinished(bytes) : 0));
      this.#held = bytes.slice(whole.length);
      const text = fromBytes(whole, this.encoding);
      if (this.fatal && text.includes("\ufffd") && fromBytes(new Uint8Array(toBytes(text, "utf8")), "hex") !== fromBytes(whole, "hex")) {
        throw new TypeError("The encoded data was not valid for encoding utf-8");
      }
      const keepsMark = this.ignoreBOM || this.#midStream;
      this.#midStream = stream && (this.#midStream || text !== "");
      return !keepsMark && text.startsWith("\ufeff") ? text.slice(1) : text;
    }
  }

  /** @param {string} text */
  function btoa(text) {
    if (/[^\0-\xff]/.test(text)) throw new DOMException('Invalid character: btoa takes Latin-1; use Buffer.from(text).toString("base64")', "InvalidCharacterError");
    return fromBytes(new Uint8Array(toBytes(`${text}`, "latin1")), "base64");
  }

  /** @param {string} text */
  function atob(text) {
    let digits = `${text}`.replace(/[\t\n\f\r ]+/g, "");
    if (digits.length % 4 === 0 && digits.endsWith("=")) digits = digits.slice(0, digits.endsWith("==") ? -2 : -1);
    if (digits.length % 4 === 1 || /[^A-Za-z0-9+/]/.test(digits)) throw new DOMException("Invalid character", "InvalidCharacterError");
    return fromBytes(new Uint8Array(toBytes(digits, "base64")), "latin1");
  }

  return {TextEncoder, TextDecoder, atob, btoa};
};
