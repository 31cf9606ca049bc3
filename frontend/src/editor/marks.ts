// How entities, facts, corrections and the selection are drawn in the document.
import type { Range as Placed } from "@codemirror/state";
import { Decoration, type DecorationSet, WidgetType } from "@codemirror/view";
import { computed } from "@preact/signals";
import { summary } from "../state/corpus";
import { corrected, isCorrecting, unaccepted } from "../state/corrections";
import { currentNumber, currentText, offsets, selection } from "../state/documents";
import { hueOf } from "../state/page";
import { entities, marks } from "../state/results";
import { coincides, triple } from "../text";
import type { Mark, Range, Span } from "../types";

const LONGEST_VALUES = 44;
const LONGEST_UNBROKEN = 24;
const shortened = (values: string) => (values.length > LONGEST_VALUES ? `${values.slice(0, LONGEST_VALUES)}…` : values);
const inUnits = ({ start, end }: Range) => [offsets.value.toUnits(start), offsets.value.toUnits(end)] as const;

class FactLabel extends WidgetType {
  constructor(readonly fact: Mark & { hue: number }) {
    super();
  }

  eq({ fact }: FactLabel): boolean {
    return fact.label === this.fact.label && fact.values === this.fact.values && fact.hue === this.fact.hue;
  }

  toDOM(): HTMLElement {
    const { label, hue, values } = this.fact;
    const element = Object.assign(document.createElement("span"), { className: "fact-label", title: values });
    element.dataset.label = label;
    element.style.setProperty("--hue", String(hue));
    return element;
  }

  ignoreEvent(): boolean {
    return false;
  }
}

/** A mark is drawn once for each line that it touches, and only the last has the label. */
function entityMark(span: Span & { values?: string }, kind: string): Placed<Decoration>[] {
  const [from, to] = inUnits(span);
  const lastLine = from + currentText.value.slice(from, to - 1).search(/[^\r\n]*$/);
  const classes = `${kind} ${to - from <= LONGEST_UNBROKEN ? "unbroken" : ""}`;
  const mark = (label: Record<string, string>) =>
    Decoration.mark({ tagName: "mark", class: classes, attributes: { style: `--hue:${hueOf(span.label)}`, ...label } });
  const values = span.values ? { "data-values": shortened(span.values), title: span.values } : null;
  const last = mark({ "data-label": span.label, ...values }).range(lastLine, to);
  return lastLine > from ? [mark({}).range(from, lastLine), last] : [last];
}

function underline(span: Span, kind: string, title: string): Placed<Decoration> {
  return Decoration.mark({ class: kind, attributes: { style: `--hue:${hueOf(span.label)}`, title } }).range(
    ...inUnits(span),
  );
}

const changes = computed(() =>
  summary.value?.document === currentNumber.value ? summary.value.comparisons[0].here : [],
);
const keysOf = (spans: Span[]) => new Set(spans.map((span) => String(triple(span))));

export const entityLayer = computed<DecorationSet>(() => {
  const [spans, others] = isCorrecting.value
    ? [corrected.value, keysOf(entities.value)]
    : [entities.value, keysOf(changes.value.filter((change) => change.kind !== "lost"))];
  const [ifThere, ifNot] = isCorrecting.value ? ["", "missed"] : ["gained", ""];
  const drawn = spans.flatMap((span) => entityMark(span, others.has(String(triple(span))) ? ifThere : ifNot));
  return Decoration.set(drawn, true);
});

export const underlineLayer = computed<DecorationSet>(() => {
  if (isCorrecting.value) {
    const drawn = unaccepted.value.map((one) => underline(one, "unwanted", `The rules find ${one.label} here`));
    return Decoration.set(drawn, true);
  }
  const facts = marks.value.filter((mark) => mark.isFact);
  const lost = changes.value.filter((change) => change.kind === "lost");
  const drawn = [
    ...facts.map((fact) => underline(fact, "fact", `${fact.label} ${fact.values}`)),
    ...facts.map((fact) =>
      Decoration.widget({ widget: new FactLabel({ ...fact, hue: hueOf(fact.label) }), side: 1 }).range(
        inUnits(fact)[1],
      ),
    ),
    ...lost.map((one) => underline(one, "unwanted", `${one.label} until the last edits`)),
  ];
  return Decoration.set(drawn, true);
});

export const selectionLayer = computed<DecorationSet>(() => {
  const range = selection.value;
  if (!range) return Decoration.none;
  const isEntity = (isCorrecting.value ? corrected : entities).value.some((span) => coincides(span, range));
  return Decoration.set(Decoration.mark({ class: isEntity ? "chosen" : "asked" }).range(...inUnits(range)));
});
