// The editor of rule and list files. Each file keeps its own state, and so its own history.
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { type Buffer, buffers, setText } from "../state/buffers";
import { activePath, otherVersion, revealed } from "../state/files";
import { session } from "../state/page";
import { losingRules } from "../state/remedies";
import { problems } from "../state/results";
import { difference } from "../text";
import { assistance } from "./assistance";
import { colours } from "./colours";
import { besideOtherVersion } from "./conflict";
import { lossNotes, showLosses } from "./losses";
import { rangeOf } from "./positions";

const conflict = new Compartment();

function stateOf({ path, text, editable }: Buffer): EditorState {
  const hasRules = path.toLowerCase().endsWith(".rules") || path === session.peek().first;
  return EditorState.create({
    doc: text,
    extensions: [
      hasRules ? [colours, assistance(path)] : [],
      [lineNumbers(), highlightActiveLine(), highlightSpecialChars(), history(), search({ top: true })],
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      [conflict.of([]), lossNotes],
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
  let comparedWith: string | null | undefined;

  effect(() => {
    const buffer = buffers.value[activePath.value];
    if (!buffer) return;
    untracked(() => {
      if (buffer.path !== path) {
        states.set(path, view.state);
        path = buffer.path;
        view.setState(states.get(path) ?? stateOf(buffer));
        comparedWith = null;
      }
      if (view.state.doc.toString() !== buffer.text) {
        const changes = difference(view.state.doc.toString(), buffer.text);
        const anchor = changes.from + changes.insert.trimEnd().length;
        view.dispatch({ changes, selection: { anchor }, scrollIntoView: true, annotations: isolateHistory.of("full") });
      }
      const other = otherVersion(buffer);
      if (other?.text !== comparedWith) {
        comparedWith = other?.text;
        view.dispatch({ effects: conflict.reconfigure([]) }); // or it would keep the earlier text
        if (other) view.dispatch({ effects: conflict.reconfigure(besideOtherVersion(other.text, other.where)) });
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
    const file = activePath.value;
    const losing = losingRules.value.filter(({ place }) => place.file === file);
    queueMicrotask(() => file === path && showLosses(view, losing));
  });

  effect(() => {
    if (!revealed.value) return;
    const { from } = rangeOf(view.state.doc, revealed.value);
    view.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    view.focus();
  });
}
