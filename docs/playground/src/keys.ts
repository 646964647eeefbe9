// The keys that the stage has, while its canvas has the focus.

// By their places on the keyboard, in the order of their bits in vm/stage/stage.h.
const PLACES = [
  ["ArrowLeft", "KeyA"],
  ["ArrowRight", "KeyD"],
  ["ArrowUp", "KeyW"],
  ["ArrowDown", "KeyS"],
  ["KeyZ", "Space"],
  ["KeyX", "KeyC"],
  ["ShiftLeft", "ShiftRight"],
  ["Enter", "Escape"],
];
const BITS = new Map(PLACES.flatMap((codes, bit) => codes.map((code) => [code, 1 << bit])));

export class Keys {
  private readonly held = new Set<string>();
  // A tap that falls between two frames still lasts for one.
  private tapped = 0;

  constructor(canvas: HTMLElement) {
    canvas.addEventListener("keydown", (event) => {
      const bit = BITS.get(event.code);
      if (!bit || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.held.add(event.code);
      if (!event.repeat) this.tapped |= bit;
    });
    canvas.addEventListener("keyup", ({ code }) => this.held.delete(code));
    canvas.addEventListener("blur", () => {
      this.held.clear();
    });
  }

  take(): number {
    let keys = this.tapped;
    this.tapped = 0;
    for (const code of this.held) keys |= BITS.get(code) ?? 0;
    return keys;
  }
}
