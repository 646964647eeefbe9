// Joins the parts of the page. Its address always names the script, as "#example=NAME" or
// "#script=CODE", so a refresh loses nothing and Back leads from an example to the last edit.
import wasm from "mt.wasm";
import { Editor } from "./editor";
import { elements } from "./elements";
import { LinkError, pack, unpack } from "./link";
import { Player } from "./player";

// How long the typing must rest before an edit is loaded, in milliseconds.
const REST = 300;

const editor = new Editor(elements.editor, onEdit);
let player: Player;
let editTimer: number | undefined;

function notify(text: string): void {
  elements.notice.textContent = text;
  elements.notice.hidden = text === "";
}

function explain(error: unknown): void {
  notify(error instanceof LinkError ? error.message : `Something went wrong: ${String(error)}`);
}

function open(text: string, exampleName: string): void {
  clearTimeout(editTimer);
  elements.examples.value = exampleName;
  editor.open(text);
  player.setPaused(false);
  player.restart();
}

async function followAddress(): Promise<void> {
  const [, kind, value = ""] = /^#(\w+)=(.*)/.exec(location.hash) ?? [];
  const example = location.hash ? EXAMPLES.find(({ name }) => name === value) : EXAMPLES[0];
  notify("");
  try {
    if (kind === "script") open(await unpack(value), "");
    else if (example) open(example.text, example.name);
    else throw new LinkError("This link names no script or example. It may be damaged.");
  } catch (error) {
    explain(error);
    if (editor.text === "") open(EXAMPLES[0].text, EXAMPLES[0].name);
  }
}

async function putScriptInAddress(): Promise<void> {
  const { text } = editor;
  const code = await pack(text);
  if (text !== editor.text) return;
  history.replaceState(null, "", `#script=${code}`);
  notify("");
}

function onEdit(): void {
  elements.examples.value = "";
  clearTimeout(editTimer);
  editTimer = window.setTimeout(() => {
    player.reload();
    putScriptInAddress().catch(explain);
  }, REST);
}

async function share(): Promise<void> {
  await putScriptInAddress();
  try {
    await navigator.clipboard.writeText(location.href);
    elements.share.textContent = "Copied";
    setTimeout(() => (elements.share.textContent = "Copy link"), 1500);
  } catch {
    notify("The browser keeps its clipboard shut here. The link is in the address bar.");
  }
}

function fillMenu(): void {
  for (const label of new Set(EXAMPLES.map(({ group }) => group))) {
    const list = elements.examples.appendChild(document.createElement("optgroup"));
    list.label = label;
    const examples = EXAMPLES.filter(({ group }) => group === label);
    list.append(...examples.map(({ title, name }) => new Option(title, name)));
  }
}

async function start(): Promise<void> {
  player = new Player(await WebAssembly.compile(wasm), editor);
  fillMenu();
  elements.examples.onchange = () => (location.hash = `example=${elements.examples.value}`);
  elements.share.onclick = () => share().catch(explain);
  elements.pause.onclick = () => player.runOrPause();
  elements.step.onclick = () => player.step();
  elements.restart.onclick = () => player.restart();
  window.onhashchange = followAddress;
  window.onkeydown = (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    player.restart();
  };
  await followAddress();
}

start().catch(explain);
