// Buttons, fields and messages. They know nothing of the workbench, so other pages use them too.
import type { Signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { notice, reporting } from "./notices";
import { capitalised } from "./text";

type ButtonProps = {
  run: () => unknown;
  children: ComponentChildren;
  kind?: string;
  disabled?: boolean;
  title?: string;
  /** The name of a button that shows only a sign. */
  label?: string;
  /** For a button that decides something, after which another may stand in its place: a double click is one click. */
  once?: boolean;
};

/** A button whose failure is shown at the foot of the page. */
export function Button({ run, kind = "button", label, once, ...rest }: ButtonProps) {
  const onClick = (event: MouseEvent) => (once && event.detail > 1) || reporting(Promise.resolve().then(run));
  return <button type="button" class={kind} aria-label={label} onClick={onClick} {...rest} />;
}

export function Form({ run, children }: { run: () => unknown; children: ComponentChildren }) {
  const submit = (event: Event) => {
    event.preventDefault();
    void reporting(Promise.resolve().then(run));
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

type MenuProps = { name: string; value: Signal<string>; options: [string, string][] };

/** The arrow keys pick each option that they pass, so a menu only notes a choice, and a button acts on it. */
export const Menu = ({ name, value, options }: MenuProps) => (
  <select aria-label={name} value={value.value} onChange={(event) => (value.value = event.currentTarget.value)}>
    {options.every(([one]) => one) && <option value="">{name}…</option>}
    {options.map(([one, text]) => (
      <option key={one} value={one}>
        {text}
      </option>
    ))}
  </select>
);

export const Failure = ({ reason }: { reason: string }) =>
  reason ? (
    <p class="failure" role="alert">
      {capitalised(reason)}
    </p>
  ) : null;

export function Notice() {
  const dismiss = () => {
    notice.value = null;
  };
  return (
    <div aria-live="polite">
      {notice.value && (
        <p class={`notice card row ${notice.value.isError ? "bad" : ""}`}>
          <span class="wide">{capitalised(notice.value.text)}</span>
          <Button kind="link" run={dismiss}>
            Close
          </Button>
        </p>
      )}
    </div>
  );
}
