// Highlighting, indentation and completion for MT. The words come from the compiler's own tables.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  completeAnyWord,
} from "@codemirror/autocomplete";
import {
  LanguageSupport,
  StreamLanguage,
  type StringStream,
  syntaxTree,
} from "@codemirror/language";

interface State {
  inComment: boolean;
  /** The brackets and quotes that are open, innermost last. "$" stands for "${". */
  open: string[];
  previous: string;
}

const name = /^[\p{L}\p{Nl}_][\p{L}\p{Nl}\p{M}\p{Nd}_]*/u;
const number = /^(\d[\d_]*(\.\d[\d_]*)?|\.\d[\d_]*)([eE][+-]?\d+)?\w*/;
const isQuote = (mark: string | undefined) => mark === '"' || mark === "'";

function commentToken(stream: StringStream, state: State): string {
  state.inComment = !stream.match(/^.*?\*\//);
  if (state.inComment) stream.skipToEnd();
  return "comment";
}

function stringToken(stream: StringStream, state: State): string {
  if (stream.match(/^\\(u\{\w*\}|.)/)) return "escape";
  if (stream.match("${")) {
    state.open.push("$");
    return "escape";
  }
  if (!stream.match(/^[^"'$\\]+/) && stream.next() === state.open.at(-1)) state.open.pop();
  return "string";
}

function wordToken(stream: StringStream, previous: string): string {
  const word = stream.current();
  const isCalled = stream.peek() === "(";
  if (previous === ".") return isCalled ? "variableName.function" : "propertyName";
  if (["nil", "true", "false"].includes(word)) return "atom";
  if (VOCABULARY.keywords.includes(word) || word === "self") return "keyword";
  // These are keywords only after a value, where no name could stand.
  if (/^(by|as|frames?)$/.test(word) && !isCalled && endsValue(previous)) return "keyword";
  if (/^[A-Z][A-Z\d_]+$/.test(word)) return "atom";
  if (/^[A-Z]/.test(word)) return "typeName";
  return isCalled ? "variableName.function" : "variableName";
}

function endsValue(token: string): boolean {
  return /[\p{L}\d_)\]"']$/u.test(token) && !VOCABULARY.keywords.includes(token);
}

function codeToken(stream: StringStream, state: State): string | null {
  if (stream.match(/^\/\/.*/)) return "comment";
  if (stream.match("/*")) return commentToken(stream, state);
  if (stream.match("..")) return "operator";
  if (stream.match(number)) return "number";
  if (stream.match(name)) return wordToken(stream, state.previous);

  const mark = stream.next() ?? "";
  if (`"'([{`.includes(mark)) state.open.push(mark);
  if (")]}".includes(mark) && state.open.pop() === "$") return "escape";
  if (isQuote(mark)) return "string";
  return "+-*/%<>=!&|^~?".includes(mark) ? "operator" : "punctuation";
}

const language = StreamLanguage.define<State>({
  name: "mt",
  startState: () => ({ inComment: false, open: [], previous: "" }),
  token(stream, state) {
    if (stream.sol()) {
      // A string ends with its line.
      const quote = state.open.findIndex(isQuote);
      if (quote >= 0) state.open.length = quote;
      state.previous = "";
    }
    if (state.inComment) return commentToken(stream, state);
    const inString = isQuote(state.open.at(-1));
    if (!inString && stream.eatSpace()) return null;
    const style = inString ? stringToken(stream, state) : codeToken(stream, state);
    state.previous = stream.current();
    return style;
  },
  indent: (state, text, context) =>
    (state.open.length - Number(/^[)\]}]/.test(text))) * context.unit,
  languageData: {
    commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
    indentOnInput: /^\s*[)\]}]$/,
  },
});

const completionsOf = (functions: Signature[]): Completion[] =>
  functions.map(({ name, parameters }) => ({ label: name, detail: `(${parameters})` }));

async function complete(context: CompletionContext): Promise<CompletionResult | null> {
  if (/comment|string/.test(syntaxTree(context.state).resolveInner(context.pos, -1).name)) {
    return null;
  }
  const member = context.matchBefore(/\bstage\.\w*/);
  if (member) {
    return { from: member.from + "stage.".length, options: completionsOf(VOCABULARY.stage) };
  }
  const words = await completeAnyWord(context);
  if (!words || context.matchBefore(/(\.|\b\d)\w*/)) return null;
  const known = [
    ...VOCABULARY.keywords.map((label) => ({ label })),
    ...completionsOf(VOCABULARY.builtins),
  ];
  const own = words.options.filter((word) => !known.some(({ label }) => label === word.label));
  return { ...words, options: [...known, ...own] };
}

export const mt = new LanguageSupport(language, language.data.of({ autocomplete: complete }));
