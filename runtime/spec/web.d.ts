declare function setTimeout<A extends unknown[]>(action: (...args: A) => void, ms?: number, ...args: A): number;
declare function setTimeout(action: (value: any) => void, ms?: number): number;
declare function setInterval<A extends unknown[]>(action: (...args: A) => void, ms?: number, ...args: A): number;
declare function setImmediate(action: (value?: any) => void): number;
declare function clearTimeout(id?: number): void;
declare function clearInterval(id?: number): void;
declare function clearImmediate(id?: number): void;
declare function queueMicrotask(action: () => void): void;
declare function structuredClone<T>(value: T): T;
declare function atob(base64: string): string;
declare function btoa(latin1: string): string;
declare const performance: {now(): number};

type BufferSource = ArrayBuffer | ArrayBufferView;
type BufferEncoding = "utf8" | "utf-8" | "hex" | "base64" | "base64url" | "latin1" | "binary" | "ascii" | "utf16le";
type BufferNumber = `${"Int" | "UInt"}8` | `${`${"Int" | "UInt"}${16 | 32}` | "Float" | "Double"}${"LE" | "BE"}`;
interface Buffer extends Uint8Array<ArrayBuffer>,
  Record<`read${BufferNumber}`, (at?: number) => number>, Record<`write${BufferNumber}`, (value: number, at?: number) => number> {
  toString(encoding?: BufferEncoding, start?: number, end?: number): string;
  slice(start?: number, end?: number): Buffer;
  subarray(start?: number, end?: number): Buffer;
  indexOf(sought: string | number | Uint8Array, from?: number): number;
  includes(sought: string | number | Uint8Array, from?: number): boolean;
  equals(other: Uint8Array): boolean;
  copy(target: Uint8Array, at?: number, start?: number, end?: number): number;
  write(text: string, at?: number, encoding?: BufferEncoding): number;
}
declare const Buffer: {
  from(data: string | ArrayLike<number> | ArrayBuffer, encoding?: BufferEncoding): Buffer;
  alloc(size: number, fill?: string | number): Buffer;
  concat(parts: Uint8Array[], length?: number): Buffer;
  compare(a: Uint8Array, b: Uint8Array): number;
  byteLength(data: string | BufferSource, encoding?: BufferEncoding): number;
  isBuffer(value: unknown): value is Buffer;
};
declare class TextEncoder { encode(text?: string): Uint8Array<ArrayBuffer> }
declare class TextDecoder {
  constructor(label?: string, options?: {fatal?: boolean, ignoreBOM?: boolean});
  decode(bytes?: BufferSource, options?: {stream?: boolean}): string;
}

interface Hash {
  update(data: string | ArrayBufferView, encoding?: BufferEncoding): Hash;
  digest(): Buffer;
  digest(encoding: BufferEncoding): string;
}
declare const crypto: {
  randomUUID(): string;
  randomBytes(size: number): Buffer;
  getRandomValues<T extends ArrayBufferView>(view: T): T;
  createHash(algorithm: string): Hash;
  subtle: {digest(algorithm: string | {name: string}, data: BufferSource): Promise<ArrayBuffer>};
};

declare class URL {
  constructor(url: string | URL, base?: string | URL);
  static canParse(url: string | URL, base?: string | URL): boolean;
  static parse(url: string | URL, base?: string | URL): URL | null;
  href: string; protocol: string; username: string; password: string; host: string; hostname: string; port: string;
  pathname: string; search: string; hash: string;
  readonly origin: string;
  readonly searchParams: URLSearchParams;
}
declare class URLSearchParams {
  constructor(init?: string | Iterable<readonly unknown[]> | Record<string, unknown>);
  readonly size: number;
  get(name: string): string | null;
  getAll(name: string): string[];
  has(name: string, value?: string): boolean;
  set(name: string, value: string): void;
  append(name: string, value: string): void;
  delete(name: string, value?: string): void;
  sort(): void;
  forEach(visit: (value: string, name: string) => void): void;
  keys(): IteratorObject<string>;
  values(): IteratorObject<string>;
  entries(): IteratorObject<[string, string]>;
  [Symbol.iterator](): IteratorObject<[string, string]>;
}

declare class DOMException extends Error { constructor(message?: string, name?: string); readonly code: number }
declare class Event {
  constructor(type: string, options?: {cancelable?: boolean});
  readonly type: string; readonly target: EventTarget | null; readonly defaultPrevented: boolean;
  preventDefault(): void;
}
declare class CustomEvent<T = any> extends Event { constructor(type: string, options?: {cancelable?: boolean, detail?: T}); readonly detail: T }
declare class EventTarget {
  addEventListener(type: string, listener: (event: any) => void, options?: {once?: boolean, signal?: AbortSignal}): void;
  removeEventListener(type: string, listener: (event: any) => void): void;
  dispatchEvent(event: Event): boolean;
}
declare class AbortSignal extends EventTarget {
  static abort(reason?: unknown): AbortSignal;
  static timeout(ms: number): AbortSignal;
  static any(signals: Iterable<AbortSignal>): AbortSignal;
  readonly aborted: boolean; readonly reason: any; onabort: ((event: Event) => void) | null;
  throwIfAborted(): void;
}
declare class AbortController { readonly signal: AbortSignal; abort(reason?: unknown): void }
