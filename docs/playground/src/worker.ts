// Runs host.c away from the page's thread, so that no script can freeze the tab.
import {
  LOADS,
  MOST_LINES,
  PHASES,
  type Problem,
  type Reply,
  type Request,
  type Setup,
} from "./protocol";

const LONGEST_LINE = 2000;

interface Host {
  memory: WebAssembly.Memory;
  _initialize(): void;
  start(canvasWidth: number): void;
  room_for(size: number): number;
  load(text: number, size: number): 0 | 1 | 2 | 3;
  refusal(): number;
  step(keys: number): void;
  draw(): void;
  phase(): 0 | 1 | 2 | 3;
  frame_count(): number;
  task_count(): number;
}

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

let host: Host;
let lines: string[] = [];

// What the next reply will carry.
let output: Reply["output"] = [];
let omitted = 0;
let diagnostics: Problem[] = [];
let picture: ImageData | undefined;

// A thousand bullets that fail in one way are one problem.
const failuresSeen = new Set<string>();

function bytesAt(address: number, size?: number): Uint8Array<ArrayBuffer> {
  return new Uint8Array(host.memory.buffer, address >>> 0, size);
}

function textAt(address: number, size = bytesAt(address).indexOf(0)): string {
  const text = decoder.decode(bytesAt(address, Math.min(size, LONGEST_LINE)));
  return size > LONGEST_LINE ? `${text}…` : text;
}

function isOutputFull(): boolean {
  return output.length >= MOST_LINES - 1;
}

function spanOf(line: number, start: number, size: number): [number, number] {
  const bytes = encoder.encode(lines[line - 1]);
  const units = (end: number) => decoder.decode(bytes.subarray(0, end)).length;
  return [units(start), units(start + size)];
}

const page = {
  print(text: number, size: number) {
    if (isOutputFull()) omitted++;
    else output.push(textAt(text, size));
  },

  problem(isError: number, text: number, hint: number, line: number, start: number, size: number) {
    const severity = isError ? "error" : "warning";
    const message = hint ? `${textAt(text)}\n${textAt(hint)}` : textAt(text);
    const failure = `${line} ${message}`;
    if (start >= 0) {
      diagnostics.push({ severity, message, line, span: spanOf(line, start, size) });
    } else if (!failuresSeen.has(failure) && failuresSeen.size < MOST_LINES) {
      failuresSeen.add(failure);
      output.push({ severity, message, line });
    }
  },

  picture(pixels: number, width: number, height: number) {
    picture = new ImageData(width, height);
    picture.data.set(bytesAt(pixels, width * height * 4));
  },
};

// The C library's `vsnprintf` links these in, but nothing here has a file.
const badFile = () => 8;
const wasi_snapshot_preview1 = { fd_close: badFile, fd_seek: badFile, fd_write: badFile };

function load(script: string): Reply["load"] {
  lines = script.split("\n");
  diagnostics = [];
  failuresSeen.clear();
  const bytes = encoder.encode(script);
  const room = host.room_for(bytes.length);
  bytesAt(room).set(bytes);
  const outcome = LOADS[host.load(room, bytes.length)];
  return { outcome, diagnostics, refusal: outcome === "refused" ? textAt(host.refusal()) : "" };
}

function run(frames: number, keys: number): void {
  for (let frame = 0; frame < frames; frame++) host.step(keys);
  host.draw();
}

function answer(request: Request): Reply {
  output = [];
  omitted = 0;
  picture = undefined;
  let loaded;
  if ("script" in request) loaded = load(request.script);
  else run(request.frames, request.keys);
  if (omitted > 0) {
    const message = `${omitted.toLocaleString("en")} more lines came too fast to show`;
    output.push({ severity: "warning", message, line: 0 });
  }
  return {
    phase: PHASES[host.phase()],
    frameCount: host.frame_count(),
    taskCount: host.task_count(),
    output,
    picture,
    load: loaded,
  };
}

onmessage = ({ data }: MessageEvent<Setup | Request>) => {
  if ("module" in data) {
    const instance = new WebAssembly.Instance(data.module, { page, wasi_snapshot_preview1 });
    host = instance.exports as unknown as Host;
    host._initialize();
    host.start(data.canvasWidth);
  } else {
    const reply = answer(data);
    postMessage(reply, { transfer: reply.picture ? [reply.picture.data.buffer] : [] });
  }
};
