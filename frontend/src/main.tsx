import { effect } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { call } from "./api";
import { reporting } from "./notices";
import { addFiles, addText, openDocument } from "./state/documents";
import { open, refresh, restoreUnsaved, save } from "./state/files";
import { resumeLearning } from "./state/learning";
import { session } from "./state/page";
import { followEdits, isChecking } from "./state/results";
import type { Session } from "./types";

async function start(): Promise<void> {
  session.value = await call<Session>("session");
  restoreUnsaved();
  const remembered = Number(location.hash.slice(1)) - 1;
  const first =
    Number.isInteger(remembered) && remembered >= 0 && remembered < session.value.documents ? remembered : 0;
  await Promise.all([open(session.value.root), openDocument(first)]);
  followEdits();
  void resumeLearning();
  // Only once the rules have named their files can those be compared with the disk.
  const stop = effect(() => {
    if (isChecking.value) return;
    stop();
    void refresh();
    addEventListener("focus", () => void refresh());
  });
}

function onKey(event: KeyboardEvent): void {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    void reporting(save());
  }
}

/** Files are added wherever they land, and dragged text if it lands on the document. */
function onDrop(event: DragEvent): void {
  const files = [...(event.dataTransfer?.files ?? [])];
  const isOnDocument = event.target instanceof Element && event.target.closest(".document .editor");
  if (!files.length && !isOnDocument) return;
  event.preventDefault();
  event.stopPropagation();
  document.querySelector("dialog")?.close();
  void reporting(files.length ? addFiles(files) : addText(event.dataTransfer?.getData("text/plain") ?? ""));
}

addEventListener("keydown", onKey);
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", onDrop, true);
render(<App />, document.body);
void reporting(start());
