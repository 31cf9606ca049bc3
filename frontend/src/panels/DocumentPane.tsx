import { useEffect, useRef } from "preact/hooks";
import { Button } from "../controls";
import { mountDocument } from "../editor/document";
import { reporting } from "../notices";
import { addFiles, addText, current, currentNumber, step } from "../state/documents";
import { session } from "../state/page";
import { hasErrors, lastGood } from "../state/results";
import { figure } from "../text";

export function DocumentPane() {
  const viewer = useRef<HTMLDivElement>(null);
  useEffect(() => void (viewer.current && mountDocument(viewer.current)), []);
  const [number, count] = [currentNumber.value, session.value.documents];
  return (
    <section class="pane document">
      <div class="bar">
        <h2 class="wide one-line" title={current.value?.name}>
          {current.value?.name ?? "No text yet"}
        </h2>
        {hasErrors.value && lastGood.value && <small class="bad">marks from the last rules that ran</small>}
        <Button disabled={number <= 0} run={() => step(-1)} title="Previous document" label="Previous document">
          ‹
        </Button>
        <span class="quiet">{`${figure(Math.min(number + 1, count))} of ${figure(count)}`}</span>
        <Button disabled={number + 1 >= count} run={() => step(1)} title="Next document" label="Next document">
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
