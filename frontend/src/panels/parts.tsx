// The small pieces that several panels share.
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { openDocument } from "../state/documents";
import { reveal } from "../state/files";
import { reporting } from "../state/page";
import { baseName, capitalised } from "../text";
import type { Counts, Excerpt, Label, Mention, Place } from "../types";

type ButtonProps = {
  run: () => unknown;
  children: ComponentChildren;
  kind?: string;
  disabled?: boolean;
  title?: string;
  /** The name of a button that shows only a sign. */
  label?: string;
};

/** A button whose failure is shown at the foot of the page. */
export function Button({ run, kind = "button", label, ...rest }: ButtonProps) {
  return (
    <button type="button" class={kind} aria-label={label} onClick={() => reporting(Promise.resolve(run()))} {...rest} />
  );
}

export function Form({ run, children }: { run: () => unknown; children: ComponentChildren }) {
  const submit = (event: Event) => {
    event.preventDefault();
    void reporting(Promise.resolve(run()));
  };
  return (
    <form class="row" onSubmit={submit}>
      {children}
    </form>
  );
}

type FieldProps = { value: Signal<string>; name: string; kind?: string; placeholder?: string; list?: string };

export function Field({ value, name, kind, placeholder = name, list }: FieldProps) {
  const keep = (event: Event) => {
    value.value = (event.target as HTMLInputElement).value;
  };
  const shared = { "aria-label": name, class: kind, autocomplete: "off", spellcheck: false, placeholder, list };
  return <input type="text" value={value.value} onInput={keep} {...shared} />;
}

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

export const Failure = ({ reason }: { reason: string }) =>
  reason ? (
    <p class="failure" role="alert">
      {capitalised(reason)}
    </p>
  ) : null;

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
