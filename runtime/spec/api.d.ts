/** The arguments of this run. */
declare const params: any;
declare const console: Record<"log" | "info" | "warn" | "error" | "debug" | "table", (...values: unknown[]) => void>;
declare function sleep(ms: number): Promise<void>;
/** What a failed call throws. */
interface ToolError extends Error { code: string; server: string; tool: string }
