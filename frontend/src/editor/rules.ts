// The editor of rule and list files. Each file keeps its own state, and so its own history.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { activePath, type Buffer, buffers, revealed, setText } from "../state/files";
import { session } from "../state/page";
import { problems } from "../state/results";
import { difference } from "../text";
import { assistance } from "./assistance";
import { colours } from "./colours";
import { rangeOf } from "./positions";

function stateOf({ path, text, editable }: Buffer): EditorState {
  const hasRules = path.toLowerCase().endsWith(".rules") || path === session.peek().first;
  return EditorState.create({
    doc: text,
    extensions: [
      hasRules ? [colours, assistance(path)] : [],
      [lineNumbers(), highlightActiveLine(), highlightSpecialChars(), history(), search({ top: true })],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      EditorState.readOnly.of(!editable),
      EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
      EditorView.updateListener.of((update) => update.docChanged && setText(path, update.state.doc.toString())),
    ],
  });
}

export function mountRules(parent: HTMLElement): void {
  const view = new EditorView({ parent });
  const states = new Map<string, EditorState>();
  let path = "";

  effect(() => {
    const buffer = buffers.value[activePath.value];
    if (!buffer) return;
    untracked(() => {
      if (buffer.path !== path) {
        states.set(path, view.state);
        path = buffer.path;
        view.setState(states.get(path) ?? stateOf(buffer));
      }
      if (view.state.doc.toString() !== buffer.text) {
        const changes = difference(view.state.doc.toString(), buffer.text);
        const anchor = changes.from + changes.insert.trimEnd().length;
        view.dispatch({ changes, selection: { anchor }, scrollIntoView: true });
      }
    });
  });

  effect(() => {
    const file = activePath.value;
    const diagnostics = problems.value
      .filter(({ place }) => place.file === file)
      .map<Diagnostic>(({ kind, message, place }) => ({
        ...rangeOf(view.state.doc, place),
        severity: kind === "warning" ? "warning" : "error",
        message,
      }));
    // Later, as this may run while the editor is changing.
    queueMicrotask(() => file === path && view.dispatch(setDiagnostics(view.state, diagnostics)));
  });

  effect(() => {
    if (!revealed.value) return;
    const { from } = rangeOf(view.state.doc, revealed.value);
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    view.focus();
  });
}
