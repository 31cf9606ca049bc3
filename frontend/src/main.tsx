import { computed } from "@preact/signals";
import { render } from "preact";
import { App } from "./App";
import { reporting } from "./notices";
import { followCorpus } from "./state/corpus";
import { followDocuments, openDocument } from "./state/documents";
import { open, save } from "./state/files";
import { catchUpWithServer, followServer } from "./state/following";
import { followLearning } from "./state/learning";
import { session } from "./state/page";
import { followEdits } from "./state/results";
import { addFiles, addText } from "./state/uploads";

async function start(): Promise<void> {
  const remembered = Number.parseInt(location.hash.slice(1), 10) || 1;
  await Promise.all([catchUpWithServer(), openDocument(remembered - 1)]);
  computed(() => session.value.root).subscribe((root) => void reporting(open(root)));
  for (const follow of [followEdits, followCorpus, followDocuments, followLearning, followServer]) follow();
}

function onKey(event: KeyboardEvent): void {
  if (event.key === "s" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    void reporting(save());
  }
}

/** Marks what is dragged from within the page, which is no new text. */
const OWN = "application/x-rulener";

/** Files are added wherever they land, and text from another window if it lands on the document. */
function onDrop(event: DragEvent): void {
  const files = [...(event.dataTransfer?.files ?? [])];
  const isOnDocument = event.target instanceof Element && event.target.closest(".document .editor");
  if (!files.length && !isOnDocument) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.dataTransfer?.types.includes(OWN)) return;
  document.querySelector("dialog")?.close();
  void reporting(files.length ? addFiles(files) : addText(event.dataTransfer?.getData("text/plain") ?? ""));
}

addEventListener("keydown", onKey);
addEventListener("dragstart", (event) => event.dataTransfer?.setData(OWN, "1"));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", onDrop, true);
render(<App />, document.body);
void reporting(start());
