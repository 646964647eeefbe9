// The parts of index.html.

function find<T extends HTMLElement>(id: string, kind: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`index.html has no ${kind.name} #${id}`);
  return element;
}

export const elements = {
  examples: find("examples", HTMLSelectElement),
  share: find("share", HTMLButtonElement),
  notice: find("notice", HTMLElement),
  editor: find("editor", HTMLElement),
  status: find("status", HTMLElement),
  result: find("result", HTMLElement),
  screen: find("screen", HTMLElement),
  stage: find("stage", HTMLCanvasElement),
  pause: find("pause", HTMLButtonElement),
  step: find("step", HTMLButtonElement),
  restart: find("restart", HTMLButtonElement),
  counters: find("counters", HTMLElement),
  output: find("output", HTMLElement),
};
