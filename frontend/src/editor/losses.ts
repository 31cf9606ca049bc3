// A note under each rule that matches but loses, with the remedy.
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { h, render } from "preact";
import { LossNote } from "../panels/Problems";
import type { LosingRule } from "../state/remedies";

class Note extends WidgetType {
  constructor(readonly problem: LosingRule) {
    super();
  }

  eq({ problem }: Note): boolean {
    return JSON.stringify(problem) === JSON.stringify(this.problem);
  }

  toDOM(): HTMLElement {
    const element = Object.assign(document.createElement("div"), { className: "loss loss-note" });
    render(h(LossNote, { problem: this.problem }), element);
    return element;
  }

  destroy(element: HTMLElement): void {
    render(null, element);
  }
}

const replaced = StateEffect.define<DecorationSet>();

export const lossNotes = StateField.define({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(replaced))?.value ?? old.map(change.changes),
  provide: (own) => EditorView.decorations.from(own),
});

export function showLosses(view: EditorView, losing: LosingRule[]): void {
  const { doc } = view.state;
  const notes = losing.map((problem) => {
    const note = Decoration.widget({ widget: new Note(problem), block: true, side: 1 });
    return note.range(doc.line(Math.min(problem.place.line, doc.lines)).to);
  });
  view.dispatch({ effects: replaced.of(Decoration.set(notes, true)) });
}
