// What the page and the worker say to each other. Each request has one reply.

export const MOST_LINES = 500;

/** In the order of host.c's enums. */
export const PHASES = ["empty", "running", "ended", "stuck"] as const;
export const LOADS = ["invalid", "started", "reloaded", "refused"] as const;

/** The first message, which has no reply. */
export interface Setup {
  module: WebAssembly.Module;
  canvasWidth: number;
}

export type Request = { script: string } | { frames: number; keys: number };

export interface Problem {
  severity: "error" | "warning";
  message: string;
  /** 0 if it has no place in the script. */
  line: number;
  /** The part of the line at fault, in UTF-16 units. */
  span?: [number, number];
}

export interface Reply {
  phase: (typeof PHASES)[number];
  frameCount: number;
  taskCount: number;
  /** Printed lines and failures, in order. */
  output: (string | Problem)[];
  picture?: ImageData;
  /** For a request with a script. */
  load?: { outcome: (typeof LOADS)[number]; diagnostics: Problem[]; refusal: string };
}
