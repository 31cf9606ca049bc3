// Highlighting comes from the language server's lexer. Until it answers, the old colours move with the text.
import { type Range, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import { call } from "../api";

type Colours = { legend: string[]; tokens: number[] };

const recoloured = StateEffect.define<DecorationSet>();

const field = StateField.define({
  create: () => Decoration.none,
  update: (old, change) => change.effects.find((effect) => effect.is(recoloured))?.value ?? old.map(change.changes),
  provide: (own) => EditorView.decorations.from(own),
});

function decorations(doc: Text, { legend, tokens }: Colours): DecorationSet {
  const kinds = legend.map((kind) => Decoration.mark({ class: `token-${kind}` }));
  const ranges: Range<Decoration>[] = [];
  for (let at = 0, line = 1, column = 0; at < tokens.length; at += 5) {
    const [down = 0, across = 0, length = 0, kind = 0] = tokens.slice(at, at + 4);
    line += down;
    column = down ? across : column + across;
    const from = doc.line(line).from + column;
    if (kinds[kind]) ranges.push(kinds[kind].range(from, from + length));
  }
  return Decoration.set(ranges);
}

const requests = ViewPlugin.define((view) => {
  let isWaiting = false;
  let isAlive = true;
  const ask = async () => {
    if (isWaiting) return;
    isWaiting = true;
    const { doc } = view.state;
    const result = await call<Colours>("colours", { text: doc.toString() }).catch(() => null);
    isWaiting = false;
    if (!result || !isAlive) return;
    if (view.state.doc === doc) view.dispatch({ effects: recoloured.of(decorations(doc, result)) });
    else void ask();
  };
  void ask();
  return {
    update: (update) => void (update.docChanged && ask()),
    destroy: () => {
      isAlive = false;
    },
  };
});

export const colours = [field, requests];
