// The CodeMirror editor. Its colours are in style.css.
import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completionKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import {
  HighlightStyle,
  bracketMatching,
  indentOnInput,
  syntaxHighlighting,
} from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, type Line } from "@codemirror/state";
import {
  EditorView,
  drawSelection,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { mt } from "./language";
import type { Problem } from "./protocol";

const highlighting = HighlightStyle.define([
  { tag: tags.keyword, class: "keyword" },
  { tag: tags.comment, class: "comment" },
  { tag: tags.string, class: "string" },
  { tag: [tags.number, tags.atom], class: "constant" },
  { tag: [tags.operator, tags.escape], class: "operator" },
  { tag: tags.function(tags.variableName), class: "call" },
  { tag: tags.typeName, class: "type" },
  { tag: tags.propertyName, class: "field" },
]);

export class Editor {
  private readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, onEdit: () => void) {
    this.view = new EditorView({ parent });
    this.extensions = [
      mt,
      syntaxHighlighting(highlighting),
      lineNumbers(),
      lintGutter(),
      history(),
      drawSelection(),
      highlightActiveLine(),
      highlightActiveLineGutter(),
      highlightSpecialChars(),
      bracketMatching(),
      closeBrackets(),
      indentOnInput(),
      autocompletion({ icons: false, defaultKeymap: false }),
      // Enter always ends the line; Tab takes a completion. The page has Ctrl+Enter.
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        ...completionKeymap.filter(({ key }) => key !== "Enter"),
        ...closeBracketsKeymap,
        ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
        ...historyKeymap,
        indentWithTab,
      ]),
      EditorView.darkTheme.of(true),
      EditorView.contentAttributes.of({ "aria-label": "Script" }),
      EditorView.updateListener.of((update) => {
        if (update.docChanged) onEdit();
      }),
    ];
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Starts afresh with another script, which is no edit. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
  }

  mark(problems: Problem[]): void {
    const marks = problems.filter(({ line }) => line > 0).map((problem) => this.markOf(problem));
    this.view.dispatch(setDiagnostics(this.view.state, marks));
  }

  goTo(line: number): void {
    this.view.dispatch({ selection: { anchor: this.line(line).from }, scrollIntoView: true });
    this.view.focus();
  }

  // Code that is still running may come from a longer version of the script.
  private line(number: number): Line {
    const { doc } = this.view.state;
    return doc.line(Math.min(number, doc.lines));
  }

  private markOf({ line, span, severity, message }: Problem): Diagnostic {
    const { from, to, text } = this.line(line);
    const [start, end] = span ?? [text.length - text.trimStart().length, text.length];
    return { from: Math.min(from + start, to), to: Math.min(from + end, to), severity, message };
  }
}
