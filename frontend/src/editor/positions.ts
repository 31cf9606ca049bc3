import type { Text } from "@codemirror/state";
import { Offsets } from "../text";
import type { Place } from "../types";

export function rangeOf(doc: Text, place: Place): { from: number; to: number } {
  const line = doc.line(Math.min(place.line, doc.lines));
  const offsets = new Offsets(line.text);
  const at = (column: number) => Math.min(line.from + offsets.toUnits(column - 1), line.to);
  return { from: at(place.column), to: at(place.column + place.length) };
}
