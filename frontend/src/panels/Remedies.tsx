import { useSignal } from "@preact/signals";
import { Button, Field } from "../controls";
import { reporting } from "../notices";
import { currentNumber } from "../state/documents";
import { applyEdit } from "../state/files";
import { lastGood } from "../state/results";
import { coincides, triple } from "../text";
import type { Answer } from "../types";

const MOST_BUTTONS = 4;

/** The changes to the rules that take one click. */
export function Remedies({ answer }: { answer: Answer }) {
  const { lists = [], labels = [] } = lastGood.value ?? {};
  const open = lists.filter((list) => !answer.lists.includes(list.name));
  const likely = open.filter((list) => list.isOwn && list.label).slice(0, answer.isFound ? 0 : MOST_BUTTONS);
  const found = answer.found.find((one) => !one.isFact && coincides(one, answer));
  const label = useSignal((found ?? likely[0] ?? answer.nearest[0])?.label ?? "");
  const isNew = label.value.trim() !== "" && label.value !== found?.label;

  const addName = (where: object) => applyEdit("add_name", { entry: answer.text, ...where });
  const addExample = () =>
    applyEdit("add_example", { document: currentNumber.value, span: triple({ ...answer, label: label.value.trim() }) });
  const onPick = (event: Event) => {
    const menu = event.target as HTMLSelectElement;
    void reporting(addName({ name: menu.value }));
    menu.value = "";
  };

  return (
    <div class="remedies">
      <div class="row">
        {likely.map(({ name }) => (
          <Button key={name} kind="button primary" run={() => addName({ name })}>
            Add to @{name}
          </Button>
        ))}
        {open.length > likely.length && (
          <select aria-label="Add to a list" onChange={onPick}>
            <option value="">Add to {likely.length ? "another" : "a"} list…</option>
            {open
              .toSorted((one, other) => Number(other.isOwn) - Number(one.isOwn))
              .map(({ name }) => (
                <option key={name} value={name}>
                  @{name}
                </option>
              ))}
          </select>
        )}
      </div>
      <div class="row">
        <Field value={label} name="Label" kind="short" placeholder="no entity" list="labels" />
        <datalist id="labels">
          {labels.map((one) => (
            <option key={one.label} value={one.label} />
          ))}
        </datalist>
        {isNew && (
          <Button run={() => addName({ label: label.value })} title="Adds it to a list of names with this label">
            Always label it so
          </Button>
        )}
        <Button run={addExample} title="An example is a test: the page tells you whenever it fails">
          Make the sentence an example
        </Button>
      </div>
    </div>
  );
}
