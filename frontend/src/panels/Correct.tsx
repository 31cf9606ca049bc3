import { useSignal } from "@preact/signals";
import { Button, Field, Form } from "../controls";
import { focusDocument } from "../editor/document";
import * as corrections from "../state/corrections";
import { current, selection } from "../state/documents";
import { session } from "../state/page";
import { summary } from "../state/results";
import { baseName, counted } from "../text";
import { Chip, Mentions, ScoreTable } from "./parts";

/** The keys act in the document, so a click gives the focus back to it. */
const inDocument = (action: () => unknown) => () => {
  focusDocument();
  return action();
};

export function Correct() {
  const label = useSignal("");
  const hasNone = !selection.value;
  const file = baseName(session.value.corrections);
  return (
    <>
      <div class="row">
        {corrections.labels.value.map((one, index) => (
          <Button
            key={one.label}
            kind="choice"
            disabled={hasNone}
            run={inDocument(() => corrections.setLabel(one.label))}
          >
            <Chip {...one} /> {index < 9 && <kbd>{index + 1}</kbd>}
          </Button>
        ))}
        <Form run={inDocument(() => corrections.setLabel(label.value))}>
          <Field value={label} name="New label" kind="short" placeholder="New label ↵" />
        </Form>
      </div>
      <div class="row">
        <Button disabled={hasNone} run={inDocument(corrections.accept)}>
          Accept <kbd>↵</kbd>
        </Button>
        <Button disabled={hasNone} run={inDocument(corrections.remove)}>
          Remove <kbd>⌫</kbd>
        </Button>
        <Button disabled={!corrections.canUndo.value} run={inDocument(corrections.undo)}>
          Undo
        </Button>
        <Button kind="button primary" run={inDocument(corrections.acceptDocument)}>
          The document is right <kbd>a</kbd>
        </Button>
        {current.value?.isCorrected && <Button run={corrections.forget}>Start again</Button>}
      </div>
      <p class="note">
        {current.value?.isCorrected
          ? `This document is saved in ${file}. The rules miss what is dashed, and wrongly find what is underlined.`
          : `Select an entity or some words, and choose a label. The first correction saves the whole document in ${file}.`}
      </p>
      <Scores />
    </>
  );
}

function Scores() {
  if (!summary.value?.scored) return null;
  const { scored, scores, overall, unscored, mistakes } = summary.value;
  const others = Object.keys(unscored).join(", ");
  return (
    <>
      <h3>The rules' scores on {counted(scored, "corrected document")}</h3>
      <ScoreTable rows={[overall, ...scores]} name={(one) => (one.label ? <Chip {...one} /> : <b>overall</b>)} />
      {others && <p class="note">Not scored, as no corrected document has them: {others}.</p>}
      {mistakes.length > 0 && <h3>Where the rules differ</h3>}
      <Mentions mentions={mistakes} />
    </>
  );
}
