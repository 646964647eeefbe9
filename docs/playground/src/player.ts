// Runs the editor's script at 60 frames a second, and shows what it does.
import type { Editor } from "./editor";
import { elements } from "./elements";
import { Keys } from "./keys";
import { Log } from "./log";
import { Machine } from "./machine";
import type { Problem, Reply } from "./protocol";

const FRAME_TIME = 1000 / 60;
// A program that falls further behind than this slows down, and does not rush later.
const MOST_FRAMES_AT_ONCE = 4;
// An edit waits no longer for a frame to finish.
const PATIENCE = 2000;

const ENDINGS = {
  empty: "",
  running: "",
  ended: " · ended",
  stuck: " · every task waits for ever",
};

const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")}\u00a0${noun}${count === 1 ? "" : "s"}`;

export class Player {
  private readonly keys = new Keys(elements.stage);
  private readonly log: Log;
  private machine: Machine | undefined;
  private phase: Reply["phase"] = "empty";
  private isPaused = false;
  private reasonForStart = "";
  private problems: Problem[] = [];
  private nextFrameAt = 0;

  constructor(
    private readonly module: WebAssembly.Module,
    private readonly editor: Editor,
  ) {
    this.log = new Log(elements.output, (line) => {
      editor.goTo(line);
    });
    requestAnimationFrame(this.tick);
  }

  restart(reason = ""): void {
    this.machine?.stop();
    const canvasWidth = elements.result.clientWidth * devicePixelRatio > 800 ? 960 : 640;
    this.machine = new Machine({ module: this.module, canvasWidth }, this.show, this.showCrash);
    this.phase = "empty";
    this.reasonForStart = reason;
    elements.counters.textContent = "";
    this.log.clear();
    this.machine.ask({ script: this.editor.text });
  }

  reload(): void {
    if (!this.machine) this.restart();
    else if (this.machine.delay > PATIENCE) this.restart("a frame was taking too long");
    else this.machine.ask({ script: this.editor.text });
  }

  setPaused(isPaused: boolean): void {
    this.isPaused = isPaused;
    this.showControls();
  }

  /** What the first button does. */
  runOrPause(): void {
    const wasRunning = this.phase === "running";
    this.setPaused(wasRunning && !this.isPaused);
    if (!wasRunning) this.restart();
  }

  step(): void {
    this.setPaused(true);
    this.run(1);
  }

  private run(frames: number): void {
    this.machine?.ask({ frames, keys: this.keys.take() });
  }

  private readonly tick = (now: number): void => {
    requestAnimationFrame(this.tick);
    if (this.phase !== "running" || this.isPaused) {
      // Half a frame off the monitor's beat, so that jitter never gives it two frames or none.
      this.nextFrameAt = now + FRAME_TIME / 2;
    } else if (now >= this.nextFrameAt && !this.machine?.isBusy) {
      const due = Math.ceil((now - this.nextFrameAt) / FRAME_TIME);
      this.nextFrameAt += due * FRAME_TIME;
      this.run(Math.min(due, MOST_FRAMES_AT_ONCE));
    }
  };

  private readonly show = (reply: Reply): void => {
    this.phase = reply.phase;
    this.showControls();
    if (reply.load) this.showLoad(reply.load);
    else this.showPicture(reply.picture);
    if (reply.load?.outcome === "refused") return;

    this.log.add(reply.output);
    const failures = reply.output.filter((entry) => typeof entry !== "string");
    if (failures.some(({ line }) => line > 0)) this.mark([...this.problems, ...failures]);
    elements.counters.textContent =
      reply.frameCount === 0
        ? ""
        : `frame ${(reply.frameCount - 1).toLocaleString("en")} · ` +
          counted(reply.taskCount, "task") +
          ENDINGS[reply.phase];
  };

  private showLoad({ outcome, diagnostics, refusal }: NonNullable<Reply["load"]>): void {
    this.mark(diagnostics);
    if (outcome === "refused") {
      this.restart(refusal);
    } else if (outcome === "invalid") {
      const [first, ...others] = diagnostics.filter(({ severity }) => severity === "error");
      const more = others.length > 0 ? ` (and ${counted(others.length, "more error")})` : "";
      const summary = first && `Line ${first.line}: ${first.message.replace("\n", "; ")}${more}`;
      this.say(summary ?? "The script does not load: see the output.", "error");
      if (this.phase === "empty") this.showPicture(undefined);
    } else if (outcome === "reloaded") {
      this.say(
        "Reloaded: new calls run the new code. To see an edit of the top level, restart (Ctrl+Enter).",
      );
    } else {
      const reason = this.reasonForStart;
      this.say(reason ? `Restarted: ${reason}.` : "Edit the script while it runs.");
      this.log.clear();
      this.run(1);
    }
  }

  private showPicture(picture: ImageData | undefined): void {
    const { screen, stage } = elements;
    screen.hidden = !picture;
    if (!picture) return;
    if (stage.width !== picture.width) {
      [stage.width, stage.height] = [picture.width, picture.height];
      stage.style.setProperty("--aspect", String(picture.width / picture.height));
    }
    stage.getContext("2d")?.putImageData(picture, 0, 0);
  }

  private showControls(): void {
    const label = this.phase === "running" && !this.isPaused ? "Pause" : "Run";
    if (elements.pause.textContent !== label) elements.pause.textContent = label;
    elements.step.disabled = this.phase !== "running";
  }

  private readonly showCrash = (message: string): void => {
    this.machine = undefined;
    this.phase = "empty";
    this.showControls();
    this.say(`The VM has stopped: ${message}`, "error");
  };

  private mark(problems: Problem[]): void {
    this.problems = problems;
    this.editor.mark(problems);
  }

  private say(text: string, kind = ""): void {
    elements.status.textContent = text;
    elements.status.className = kind;
  }
}
