import { useSignal } from "@preact/signals";
import { Button, Field, Form, Menu } from "../controls";
import { baseline, isBehind, summary, summaryBaseline } from "../state/corpus";
import { labels } from "../state/page";
import { applyRemedy, dismissRemedy, isTrying, latestRemedy, undoRemedy } from "../state/remedies";
import { lastGood } from "../state/results";
import { coincides, counted } from "../text";
import type { Answer } from "../types";
import { ChangeList, tally } from "./Changes";
import { Updating } from "./parts";

const MOST_BUTTONS = 3;

/** The changes to the rules that take one click. */
export function Remedies({ answer }: { answer: Answer }) {
  const open = (lastGood.value?.lists ?? []).filter((list) => !answer.lists.includes(list.name));
  const likely = open.filter((list) => list.isOwn && list.label && !list.name.startsWith("always_"));
  const found = answer.found.find((one) => !one.isFact && coincides(one, answer));
  const [label, list] = [useSignal((found ?? answer).label), useSignal("")];
  const typed = label.value.trim().toUpperCase();
  const [span, name] = [{ start: answer.start, end: answer.end, label: "" }, `“${answer.text}”`];

  const always = () => applyRemedy("always", { ...span, label: typed }, `${name} is now always ${typed}.`);
  const addTo = (chosen: string) => applyRemedy("list", span, `${name} is now on @${chosen}.`, chosen);
  const names = open.toSorted((one, other) => Number(other.isOwn) - Number(one.isOwn)).map((one) => one.name);

  return (
    <div class="remedies">
      <Form run={always}>
        <Field value={label} name="Label" kind="short" placeholder="no entity" list="labels" />
        <datalist id="labels">
          {[...labels.value.keys, ...labels.value.others].filter(Boolean).map((one) => (
            <option key={one} value={one} />
          ))}
        </datalist>
        <Button once disabled={!typed || typed === found?.label} run={always} title="Except within a longer name">
          Always label it so
        </Button>
        <Button
          once
          run={() => applyRemedy("example", { ...span, label: typed }, "The sentence is now an example.")}
          title="An example is a test: the page tells you whenever it fails"
        >
          Make the sentence an example
        </Button>
      </Form>
      {found && (
        <div class="row">
          <Button once run={() => applyRemedy("not here", span, `${name} is no longer marked among these words.`)}>
            Never mark this here
          </Button>
          <Button once run={() => applyRemedy("never", span, `${name} is no longer marked anywhere.`)}>
            Never mark this anywhere
          </Button>
        </div>
      )}
      <div class="row">
        {likely.slice(0, found ? 0 : MOST_BUTTONS).map((one) => (
          <Button key={one.name} once run={() => addTo(one.name)}>
            Add to @{one.name}
          </Button>
        ))}
        {names.length > 0 && <Menu name="Add to a list" value={list} options={names.map((one) => [one, `@${one}`])} />}
        {names.includes(list.value) && (
          <Button once run={() => addTo(list.value)}>
            Add
          </Button>
        )}
      </div>
    </div>
  );
}

/** What the latest remedy gains and loses, in all documents. */
export function Effect() {
  if (isTrying.value)
    return (
      <p class="effect quiet" aria-busy>
        Trying the change…
      </p>
    );
  if (!latestRemedy.value) return null;
  const effect = summaryBaseline.value === baseline.value ? summary.value?.comparisons[1] : undefined;
  return (
    <section class="effect" aria-label="Effect of the change">
      <div class="row">
        <b class="wide">{latestRemedy.value.title}</b>
        <Button once run={undoRemedy}>
          Undo
        </Button>
        <Button kind="link" once run={dismissRemedy}>
          Close
        </Button>
      </div>
      <Updating isBusy={isBehind.value || !effect}>
        {effect && (
          <>
            <p class="quiet">{`${tally(effect)} in ${counted(summary.value?.done ?? 0, "document")}.`}</p>
            <ChangeList of={effect} />
          </>
        )}
      </Updating>
    </section>
  );
}
