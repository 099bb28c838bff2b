// Random values and digests, as the web and Node spell them.
(/** @type {Natives} */ {random, digest}) => {
  /** @param {ArrayBuffer | ArrayBufferView} data */
  function bytesOf(data) {
    if (ArrayBuffer.isView(data)) return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
    if (data instanceof ArrayBuffer) return new Uint8Array(data);
    throw new TypeError("the data must be an ArrayBuffer or a view of one; new TextEncoder().encode(text) makes one");
  }

  /** @template {ArrayBufferView} T @param {T} view */
  function getRandomValues(view) {
    bytesOf(view).forEach((_, i, bytes) => { bytes[i] = random() * 256; });
    return view;
  }

  const randomUUID = () => "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx".replace(/[xy]/g, slot => (slot === "x" ? random() * 16 | 0 : 8 | random() * 4).toString(16));

  /** @param {string} algorithm */
  function createHash(algorithm) {
    /** @type {Uint8Array[]} */
    const parts = [];
    return {
      /** @param {string | Uint8Array} data @param {string} [encoding] */
      update(data, encoding) {
        parts.push(Buffer.from(typeof data === "string" ? data : bytesOf(data), encoding));
        return this;
      },
      /** @param {string} [encoding] */
      digest(encoding) {
        const sum = Buffer.from(digest(algorithm, Buffer.concat(parts)));
        return encoding ? sum.toString(encoding) : sum;
      },
    };
  }

  const subtle = {
    /** @param {string | {name: string}} algorithm @param {ArrayBuffer | ArrayBufferView} data */
    digest: async (algorithm, data) => digest(typeof algorithm === "string" ? algorithm : algorithm.name, bytesOf(data)),
  };

  /** @param {number} size */
  const randomBytes = size => getRandomValues(Buffer.alloc(size));

  return {crypto: {getRandomValues, randomUUID, subtle, createHash, randomBytes}};
};
