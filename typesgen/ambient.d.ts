declare namespace Codemode {
  /** A call gives the tool's value, and throws when the tool reports an error. */
  interface Tool<Arguments extends unknown[], Value> {
    (...args: Arguments): Promise<Value>;
    /** Gives the whole MCP result, and does not throw when `isError` is set. */
    raw(...args: Arguments): Promise<RawResult>;
  }
  interface RawResult {
    content: {type: string; [key: string]: any}[];
    structuredContent?: any;
    isError?: boolean;
    _meta?: Record<string, any>;
  }
}

/** Every server, by its exact name. */
declare var servers: Servers;
interface Servers {}
