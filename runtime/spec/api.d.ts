/** The arguments of this run. */
declare const params: any;
declare const console: Record<"log" | "info" | "warn" | "error" | "debug" | "table", (...values: unknown[]) => void>;
declare function sleep(ms: number): Promise<void>;
/** What a failed call throws. */
interface ToolError extends Error { code: string; server: string; tool: string }
/** Values kept between runs. set counts once the run succeeds; get throws for a missing key. */
declare const stash: {get(key: string): any, set(key: string, value: unknown): void};
declare const csv: {
parse(text: string, options?: {delimiter?: string}): Record<string, string>[]
stringify(rows: object[], options?: {delimiter?: string, columns?: string[]}): string
};
declare function searchTools(query: string, options?: {limit?: number, server?: string}): Promise<{server: string, tool: string, signature: string}[]>;
/** Tells the user how a long script is going. */
declare function progress(text: string): void;
declare const resources: {list(server: string): Promise<{uri: string, name: string}[]>, read(server: string, uri: string): Promise<any>};
