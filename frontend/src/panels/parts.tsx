// The small pieces that several panels share.
import type { ComponentChildren } from "preact";
import { Button } from "../controls";
import { openDocument } from "../state/documents";
import { reveal } from "../state/files";
import { baseName } from "../text";
import type { Counts, Excerpt, Label, Mention, Place } from "../types";

export const Chip = ({ label, hue }: Label) => (
  <span class="label" style={{ "--hue": hue }}>
    {label}
  </span>
);

export const Marked = ({ text, label, hue }: Label & { text: string }) => (
  <mark style={{ "--hue": label ? hue : 48 }} data-label={label || undefined} dir="auto">
    {text}
  </mark>
);

export const InContext = ({ excerpt, of }: { excerpt: Excerpt; of: Label }) => (
  <span class="excerpt" dir="auto">
    {excerpt.before}
    <Marked text={excerpt.text} label={of.label} hue={of.hue} />
    {excerpt.after}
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
          {one.kind && <span class="kind">{one.kind}</span>}
          <InContext excerpt={one} of={one} />
          <small>{[one.note, `#${one.document + 1}`].filter(Boolean).join(" · ")}</small>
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
