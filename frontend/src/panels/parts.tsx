// The small pieces that several panels share.

import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { Button } from "../controls";
import { openDocument } from "../state/documents";
import { reveal } from "../state/files";
import { hueOf, PAGE } from "../state/page";
import { baseName } from "../text";
import type { Counts, Excerpt, Label, Mention, Place } from "../types";

export const Chip = ({ label }: Label) => (
  <span class="label" style={{ "--hue": hueOf(label) }}>
    {label}
  </span>
);

export const Marked = ({ text, label }: Label & { text: string }) => (
  <mark style={{ "--hue": hueOf(label) }} data-label={label || undefined} dir="auto">
    {text}
  </mark>
);

/** Results that are being worked out again are dimmed, and say so. */
export const Updating = ({ isBusy, children }: { isBusy: boolean; children: ComponentChildren }) => (
  <div class="results" aria-busy={isBusy}>
    {isBusy && <small class="updating">Updating…</small>}
    {children}
  </div>
);

export const ShowMore = ({ most }: { most: Signal<number> }) => (
  <Button kind="link" run={() => (most.value += PAGE)}>
    Show more
  </Button>
);

export const InContext = ({ excerpt, of, children }: { excerpt: Excerpt; of: Label; children?: ComponentChildren }) => (
  <span class="excerpt" dir="auto">
    {excerpt.before}
    <Marked text={excerpt.text} label={of.label} />
    {excerpt.after}
    {children}
  </span>
);

export const PlaceLink = ({ place, name }: { place: Place; name?: string }) => (
  <Button kind="link" run={() => reveal(place)}>
    {name && <code>{name}</code>} <small>{`${baseName(place.file)}:${place.line}`}</small>
  </Button>
);

/** Each leads to its place in its document. */
export const Mentions = ({ mentions }: { mentions: Mention[] }) => (
  <ul class="listing">
    {mentions.map((one, index) => (
      <li key={index} data-kind={one.kind}>
        <Button kind="entry" run={() => openDocument(one.document, one)}>
          {one.kind && <span class="kind">{one.isFact ? `${one.kind} fact` : one.kind}</span>}
          <InContext excerpt={one} of={one}>
            {one.details?.map((detail) => (
              <code class="values" key={detail}>
                {detail}
              </code>
            ))}
          </InContext>
          <small class="origin">
            <span class="one-line">{one.note}</span>
            <span class="one-line" title={one.name}>
              {baseName(one.name)}
            </span>
          </small>
        </Button>
      </li>
    ))}
  </ul>
);

export const percent = (share: number) => (100 * share).toFixed(1);

export const ScoreTable = ({ rows, name }: { rows: Counts[]; name: (counts: Counts) => ComponentChildren }) => (
  <table>
    <thead>
      <tr>
        {["", "precision", "recall", "F1", "wanted", "found"].map((heading) => (
          <th key={heading}>{heading}</th>
        ))}
      </tr>
    </thead>
    <tbody>
      {rows.map((counts) => (
        <tr key={counts.label}>
          <th>{name(counts)}</th>
          {[...[counts.precision, counts.recall, counts.f1].map(percent), counts.gold, counts.found].map((cell, n) => (
            <td key={n}>{cell}</td>
          ))}
        </tr>
      ))}
    </tbody>
  </table>
);
