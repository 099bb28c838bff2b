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
  needsMatcher(source: string, flags: string): boolean;
  /** Gives the name of each group, or "". The whole match is the first. */
  matcherFor(source: string, flags: string): [names: string[], find: Find];
}

/** Gives the start and end of each group in the first match from an index on, and is empty without a match. An unused group is undefined. */
type Find = (text: string, from: number) => [number, number][];

/** Has a getter and a setter for each part of a URL, as in Pathname() and SetPathname(text). */
type ParsedURL = Record<string, (argument?: string | boolean) => string>;
