import { useSignal } from "@preact/signals";
import { Button, Field, Form } from "../controls";
import { focusDocument } from "../editor/document";
import * as corrections from "../state/corrections";
import { current, selection } from "../state/documents";
import { labels, session } from "../state/page";
import { baseName } from "../text";
import { Chip } from "./parts";
import { Scores } from "./Scores";

/** The keys act in the document, so a click gives the focus back to it. */
const inDocument = (action: () => unknown) => () => {
  focusDocument();
  return action();
};

export function Correct() {
  const label = useSignal("");
  const hasNone = !selection.value;
  const { keys, others } = labels.value;
  const file = baseName(session.value.corrections);
  return (
    <>
      <div class="row">
        {[...keys, ...others].map(
          (one, index) =>
            one && (
              <Button key={one} kind="choice" disabled={hasNone} run={inDocument(() => corrections.setLabel(one))}>
                <Chip label={one} /> {index < keys.length && <kbd>{index + 1}</kbd>}
              </Button>
            ),
        )}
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
        <Button kind="button primary" once run={inDocument(corrections.acceptDocument)}>
          The document is right <kbd>a</kbd>
        </Button>
        {current.value?.isCorrected && (
          <Button once run={corrections.forget}>
            Start again
          </Button>
        )}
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
