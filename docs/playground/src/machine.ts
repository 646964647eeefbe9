// The page's end of a worker, which runs one program from its start.
import type { Reply, Request, Setup } from "./protocol";

const workerAddress = URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));

export class Machine {
  private readonly worker = new Worker(workerAddress);
  private unanswered = 0;
  private busySince = 0;

  constructor(setup: Setup, onReply: (reply: Reply) => void, onCrash: (message: string) => void) {
    this.worker.onmessage = ({ data }: MessageEvent<Reply>) => {
      this.unanswered--;
      this.busySince = performance.now();
      onReply(data);
    };
    this.worker.onerror = ({ message }) => {
      this.stop();
      onCrash(message);
    };
    this.worker.postMessage(setup);
  }

  get isBusy(): boolean {
    return this.unanswered > 0;
  }

  /** How long the oldest request has been worked on, in milliseconds. */
  get delay(): number {
    return this.isBusy ? performance.now() - this.busySince : 0;
  }

  ask(request: Request): void {
    if (this.unanswered++ === 0) this.busySince = performance.now();
    this.worker.postMessage(request);
  }

  /** Works whatever the script is doing. No reply comes after it. */
  stop(): void {
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
  }
}
