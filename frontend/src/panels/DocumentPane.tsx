import { useEffect, useRef } from "preact/hooks";
import { Button } from "../controls";
import { mountDocument } from "../editor/document";
import { reporting } from "../notices";
import { current, step } from "../state/documents";
import { session } from "../state/page";
import { hasErrors, hasMarks, isChecking } from "../state/results";
import { addFiles, addText, removeDocuments } from "../state/uploads";
import { figure } from "../text";

export function DocumentPane() {
  const viewer = useRef<HTMLDivElement>(null);
  useEffect(() => void (viewer.current && mountDocument(viewer.current)), []);
  const { number = 0, position = 0, previous = null, next = null, isAdded } = current.value ?? {};
  return (
    <section class="pane document">
      <div class="bar">
        <h2 class="wide one-line" title={current.value?.name}>
          {current.value?.name ?? "No text yet"}
        </h2>
        {hasErrors.value && (hasMarks.value || !isChecking.value) && (
          <small class="bad one-line">
            {hasMarks.value ? "marks from the last rules that ran" : "no marks: the rules do not run"}
          </small>
        )}
        {isAdded && (
          <Button kind="link" once run={() => removeDocuments([number])} label="Remove this document">
            Remove
          </Button>
        )}
        <Button
          disabled={previous === null}
          run={() => step("previous")}
          title="Previous document"
          label="Previous document"
        >
          ‹
        </Button>
        <span class="quiet">{`${figure(position)} of ${figure(session.value.documents)}`}</span>
        <Button disabled={next === null} run={() => step("next")} title="Next document" label="Next document">
          ›
        </Button>
        <AddText />
      </div>
      <div class="editor" ref={viewer} />
    </section>
  );
}

function AddText() {
  const [dialog, text] = [useRef<HTMLDialogElement>(null), useRef<HTMLTextAreaElement>(null)];
  const add = async () => {
    if (!text.current) return;
    dialog.current?.close();
    await addText(text.current.value);
    text.current.value = "";
  };
  const onFiles = (event: Event) => {
    const input = event.target as HTMLInputElement;
    dialog.current?.close();
    void reporting(addFiles([...(input.files ?? [])]));
    input.value = "";
  };
  return (
    <>
      <Button run={() => dialog.current?.showModal()}>Add text</Button>
      <dialog ref={dialog} class="card" aria-label="Add your own text">
        <h2>Add your own text</h2>
        <textarea ref={text} dir="auto" aria-label="Text" placeholder="Paste or type it here" rows={10} />
        <div class="row">
          <input type="file" class="wide" aria-label="Files" multiple onChange={onFiles} />
          <Button run={() => dialog.current?.close()}>Cancel</Button>
          <Button kind="button primary" run={add}>
            Add
          </Button>
        </div>
        <p class="note">Files may be text, Word, PDF, HTML, CSV or JSON Lines. They stay on this machine.</p>
      </dialog>
    </>
  );
}
