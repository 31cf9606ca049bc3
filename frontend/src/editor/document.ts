// The open document. It is a read-only editor, which draws only what is in view and has a cursor for the keyboard.
import { standardKeymap } from "@codemirror/commands";
import { search, searchKeymap } from "@codemirror/search";
import { Compartment, EditorState } from "@codemirror/state";
import { Decoration, EditorView, type KeyBinding, keymap, type ViewUpdate } from "@codemirror/view";
import { effect, untracked } from "@preact/signals";
import { reporting } from "../notices";
import * as corrections from "../state/corrections";
import { currentNumber, currentText, inView, offsets, selection, shown, step } from "../state/documents";
import { labels } from "../state/page";
import { dismissRemedy } from "../state/remedies";
import { addText } from "../state/uploads";
import type { Range } from "../types";
import { entityLayer, selectionLayer, underlineLayer } from "./marks";

function key(name: string, action: () => unknown, isForCorrecting = false): KeyBinding {
  const run = () => {
    if (isForCorrecting && !corrections.isCorrecting.peek()) return false;
    void reporting(Promise.resolve(action()));
    return true;
  };
  return { key: name, run };
}

function numberedLabel(index: number): unknown {
  const label = labels.peek().keys[index];
  return label && corrections.setLabel(label);
}

const keys = [
  key("n", () => corrections.moveTo(1)),
  key("p", () => corrections.moveTo(-1)),
  key("]", () => step("next")),
  key("[", () => step("previous")),
  key("Enter", corrections.accept, true),
  key("Backspace", corrections.remove, true),
  key("Delete", corrections.remove, true),
  key("a", corrections.acceptDocument, true),
  key("Mod-z", corrections.undo, true),
  ...Array.from({ length: 9 }, (_, index) => key(String(index + 1), () => numberedLabel(index), true)),
];

const LONGEST_WORD = 60;
const wordEnd = /\p{Cased}[\p{Cased}\p{M}]*$/u;
const wordStart = /^[\p{Cased}\p{M}]+/u;

/** A cursor stands for the entity or the word that it is in. A selection grows to whole words, if they have case. */
function chosen(state: EditorState): Range | null {
  let { from, to } = state.selection.main;
  if (from === to) {
    const point = offsets.peek().toPoints(from);
    const spans = corrections.selectable.peek().filter((span) => span.start <= point && point <= span.end);
    const [entity, word] = [spans.find((span) => point < span.end) ?? spans[0], state.wordAt(from)];
    if (entity || !word) return entity ? { start: entity.start, end: entity.end } : null;
    ({ from, to } = word);
  }
  const text = state.sliceDoc(from, to);
  if (!text.trim()) return null;
  [from, to] = [to - text.trimStart().length, from + text.trimEnd().length];
  const inside = state.sliceDoc(from, to);
  if (wordStart.test(inside))
    from -= state.sliceDoc(Math.max(0, from - LONGEST_WORD), from).match(wordEnd)?.[0].length ?? 0;
  if (wordEnd.test(inside.slice(-4))) to += state.sliceDoc(to, to + LONGEST_WORD).match(wordStart)?.[0].length ?? 0;
  return { start: offsets.peek().toPoints(from), end: offsets.peek().toPoints(to) };
}

function follow(update: ViewUpdate): void {
  // A very long line is drawn in pieces, and the longest is the one on the screen.
  const { from = 0, to = 0 } = update.view.visibleRanges.toSorted((a, b) => b.to - b.from - (a.to - a.from))[0] ?? {};
  Object.assign(inView, { start: offsets.peek().toPoints(from), end: offsets.peek().toPoints(to) });
  if (update.transactions.some((change) => change.isUserEvent("select"))) {
    selection.value = chosen(update.state);
    dismissRemedy();
  }
}

const ownDirection = Decoration.line({ attributes: { dir: "auto" } });
const lineDirections = EditorView.decorations.of((view) =>
  Decoration.set(view.viewportLineBlocks.map((line) => ownDirection.range(line.from))),
);

const layers = new Compartment();

function stateOf(text: string): EditorState {
  return EditorState.create({
    // Every line end keeps its length, so that offsets hold.
    doc: text.replaceAll("\r\n", " \n").replaceAll("\r", "\n"),
    extensions: [
      layers.of([]),
      keymap.of([...keys, ...standardKeymap, ...searchKeymap]),
      search({ top: true }),
      lineDirections,
      EditorState.readOnly.of(true),
      EditorView.lineWrapping,
      EditorView.perLineTextDirection.of(true),
      EditorView.contentAttributes.of({ "aria-label": "Document", inputmode: "none" }),
      EditorView.updateListener.of(follow),
      EditorView.domEventHandlers({
        // A drag that starts within the selection makes a new one, as there is no text to move.
        mousedown: (event, view) => {
          const { main } = view.state.selection;
          if (event.button === 0 && !event.shiftKey && !main.empty) view.dispatch({ selection: { anchor: main.head } });
        },
        paste: (event) => {
          void reporting(addText(event.clipboardData?.getData("text/plain") ?? ""));
          return true;
        },
      }),
    ],
  });
}

export let focusDocument = () => {};

export function mountDocument(parent: HTMLElement): void {
  const view = new EditorView({ parent });
  let [number, text, latest] = [-1, "", shown.peek()];
  focusDocument = () => view.focus();

  effect(() => {
    // The earlier a layer, the further inside it is drawn, so that an entity's mark is never cut in two.
    const drawn = [selectionLayer, underlineLayer, entityLayer].map((layer) => EditorView.decorations.of(layer.value));
    const [range, isOther] = [shown.value, currentNumber.value !== number || currentText.value !== text];
    [number, text] = [currentNumber.value, currentText.value];
    untracked(() => {
      if (isOther) {
        view.setState(stateOf(text));
        view.scrollDOM.scrollTop = 0;
      }
      view.dispatch({ effects: layers.reconfigure(drawn) });
      if (range && range !== latest) {
        const anchor = offsets.peek().toUnits(range.start);
        view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 80 }) });
      }
      latest = range;
    });
  });
}
