/** What Go lends to each polyfill. */
interface Natives {
  random(): number;
  /** A setTimeout that draws no warning if the script ends first. */
  setDeadline(action: () => void, ms: number): number;
  toBytes(text: string, encoding: string): ArrayBuffer;
  fromBytes(bytes: Uint8Array, encoding: string): string;
  /** Empty for an unknown label. */
  charsetName(label: string): string;
  digest(algorithm: string, bytes: Uint8Array): ArrayBuffer;
  parseURL(text: string, base: string): ParsedURL | null;
}

/** Has a getter and a setter for each part of a URL, as in Pathname() and SetPathname(text). */
type ParsedURL = Record<string, (argument?: string | boolean) => string>;
