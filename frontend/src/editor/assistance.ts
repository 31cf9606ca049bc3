// Completion, descriptions and going to a definition, as the language server gives them.
import {
  acceptCompletion,
  autocompletion,
  type CompletionContext,
  moveCompletionSelection,
} from "@codemirror/autocomplete";
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { call } from "../api";
import { reporting } from "../notices";
import { edits } from "../state/buffers";
import { reveal } from "../state/files";
import { Offsets } from "../text";
import type { AtCursor } from "../types";

export function assistance(path: string): Extension {
  async function at(state: EditorState, position: number) {
    const line = state.doc.lineAt(position);
    const offsets = new Offsets(line.text);
    const where = { path, line: line.number - 1, column: offsets.toPoints(position - line.from) };
    const texts = { ...edits.peek(), [path]: state.doc.toString() };
    const result = await call<AtCursor>("cursor", { edits: texts, ...where }).catch(() => null);
    return result && { ...result, from: line.from + offsets.toUnits(result.start) };
  }

  async function complete(context: CompletionContext) {
    const result = (context.explicit || context.matchBefore(/[\w@<.]$/)) && (await at(context.state, context.pos));
    if (!result) return null;
    const options = result.suggestions.map(({ text, kind, detail }) => ({ label: text, detail: detail || kind }));
    return { from: result.from, options, validFor: /^\w*$/ };
  }

  async function describe(view: EditorView, pos: number) {
    const description = (await at(view.state, pos))?.description;
    const dom = Object.assign(document.createElement("pre"), { textContent: description?.replaceAll("`", "") });
    return description ? { pos, create: () => ({ dom }) } : null;
  }

  function goToDefinition(view: EditorView, position: number | null): boolean {
    if (position === null) return false;
    void reporting(at(view.state, position).then((found) => found?.definitions[0] && reveal(found.definitions[0])));
    return true;
  }

  return [
    // Nothing is chosen until an arrow key or Tab is pressed, so that Enter still starts a new line.
    autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
    hoverTooltip(describe),
    keymap.of([
      {
        key: "Tab",
        run: (view) => acceptCompletion(view) || (moveCompletionSelection(true)(view) && acceptCompletion(view)),
      },
      { key: "F12", run: (view) => goToDefinition(view, view.state.selection.main.head) },
    ]),
    EditorView.domEventHandlers({
      mousedown: (event, view) => (event.ctrlKey || event.metaKey) && goToDefinition(view, view.posAtCoords(event)),
    }),
  ];
}
