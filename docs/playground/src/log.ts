// The output pane. Whatever a script makes goes in as text, never as HTML.
import { MOST_LINES, type Problem } from "./protocol";

export class Log {
  constructor(
    private readonly pane: HTMLElement,
    private readonly goTo: (line: number) => void,
  ) {}

  clear(): void {
    this.pane.replaceChildren();
  }

  add(entries: (string | Problem)[]): void {
    if (entries.length === 0) return;
    const { pane } = this;
    const wasAtEnd = pane.scrollTop + pane.clientHeight >= pane.scrollHeight - 8;
    pane.append(...entries.map((entry) => this.rowOf(entry)));
    while (pane.childElementCount > MOST_LINES) pane.firstElementChild?.remove();
    if (wasAtEnd) pane.scrollTop = pane.scrollHeight;
  }

  private rowOf(entry: string | Problem): HTMLElement {
    const row = document.createElement("div");
    if (typeof entry === "string") {
      row.append(entry);
      return row;
    }
    row.className = entry.severity;
    if (entry.line > 0) {
      const place = row.appendChild(document.createElement("button"));
      place.append(`line ${entry.line}`);
      place.addEventListener("click", () => {
        this.goTo(entry.line);
      });
    }
    row.append(entry.message);
    return row;
  }
}
