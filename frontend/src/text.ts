import type { Range } from "./types";

/** rulener counts code points, and JavaScript counts UTF-16 units, of which an emoji has two. */
export class Offsets {
  private readonly units: number[];
  private readonly points: number[];

  constructor(text: string) {
    this.units = Array.from(text.matchAll(/[\ud800-\udbff][\udc00-\udfff]/g), (pair) => pair.index);
    this.points = this.units.map((unit, earlier) => unit - earlier);
  }

  toUnits(point: number): number {
    return point + countBelow(this.points, point);
  }

  toPoints(unit: number): number {
    return unit - countBelow(this.units, unit);
  }
}

function countBelow(sorted: number[], limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((sorted[middle] ?? limit) < limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The one replacement that turns a text into another. */
export function difference(old: string, text: string): { from: number; to: number; insert: string } {
  const most = Math.min(old.length, text.length);
  let [from, tail] = [0, 0];
  while (from < most && old[from] === text[from]) from++;
  while (tail < most - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

/** Both changes to a text, or null if they touch the same line. */
export function merged(base: string, mine: string, theirs: string): string | null {
  if (mine === base || mine === theirs) return theirs;
  if (theirs === base) return mine;
  const [one, other] = [difference(base, theirs), difference(base, mine)];
  const [first, second] = one.from <= other.from ? [one, other] : [other, one];
  if (!base.slice(first.to, Math.max(first.to, second.from)).includes("\n")) return null;
  return (
    base.slice(0, first.from) + first.insert + base.slice(first.to, second.from) + second.insert + base.slice(second.to)
  );
}

export const overlaps = (one: Range, other: Range) => one.start < other.end && other.start < one.end;
export const coincides = (one: Range, other: Range) => one.start === other.start && one.end === other.end;
export const triple = (span: Range & { label: string }) => [span.start, span.end, span.label] as const;

export const baseName = (path: string) => path.slice(Math.max(path.lastIndexOf("/"), path.lastIndexOf("\\")) + 1);
export const figure = (count: number) => count.toLocaleString("en");
export const counted = (count: number, noun: string, plural = `${noun}s`) =>
  `${figure(count)} ${count === 1 ? noun : plural}`;
export const capitalised = (sentence: string) => sentence.replace(/^[a-z]+ /, (word) => word.replace(/./, upper));
const upper = (letter: string) => letter.toUpperCase();
