// The page of `rulener redact --review`.
import { render } from "preact";
import { isConnected } from "../api";
import { Button, Notice } from "../controls";
import { baseName, counted, figure } from "../text";
import { Confirm, Join } from "./Dialogs";
import { Lists, TABS } from "./Lists";
import * as state from "./state";
import { Text } from "./Text";

const Finished = () => (
  <p class="card finished" role="status">
    The review is over, and rulener is writing to <b>{state.overview.value?.output}</b>. Its terminal says when that is
    done. You can close this page.
  </p>
);

const Status = () => (
  <span class="wide one-line quiet status" aria-busy={state.isBusy.value} role="status">
    {state.lastStep.value || `Decisions are saved at once, in ${baseName(state.overview.value?.decisions ?? "")}`}
  </span>
);

function App() {
  const { documents = 0, read = 0, decided = 0 } = state.overview.value ?? {};
  if (state.stage.value === "finished") return <Finished />;
  return (
    <>
      <header class="row">
        <h1>
          <span class="brand">rulener</span> review
        </h1>
        <Status />
        <Button disabled={!decided} run={state.undo}>
          Undo <kbd>U</kbd>
        </Button>
        <progress value={read} max={documents || 1} aria-label="Documents read" />
        <span>{`${figure(read)} of ${counted(documents, "document")} read`}</span>
        <Button kind="button primary" run={() => (state.stage.value = "confirming")}>
          Write the files
        </Button>
      </header>
      {!isConnected.value && (
        <p class="banner" role="alert">
          rulener has stopped. Your decisions are saved: run the same command to go on.
        </p>
      )}
      <main class="review">
        <Lists />
        <Text />
      </main>
      {state.joining.value && <Join {...state.joining.value} />}
      {state.stage.value === "confirming" && <Confirm />}
      <Notice />
    </>
  );
}

function scroll(share: number): void {
  const text = document.querySelector(".reading");
  text?.scrollBy(0, share * text.clientHeight);
}

const KEYS: Record<string, (isShifted: boolean) => unknown> = {
  k: (isHere) => state.decide("keep", isHere),
  h: (isHere) => state.decide("hide", isHere),
  j: (isHere) => state.decide("join", isHere),
  s: (isHere) => state.decide("split", isHere),
  u: () => state.undo(),
  v: () => (state.isPreview.value = !state.isPreview.value),
  d: (isBack) => state.moveMark(isBack ? -1 : 1, true),
  arrowright: () => state.moveMark(1),
  arrowleft: () => state.moveMark(-1),
  arrowdown: () => state.move(1),
  arrowup: () => state.move(-1),
  enter: () => state.next(),
  " ": (isBack) => scroll(isBack ? -0.85 : 0.85),
  "/": () => document.querySelector<HTMLElement>("input[type=search]")?.focus(),
  ...Object.fromEntries(TABS.map(([name], index) => [index + 1, () => state.openTab(name)])),
};

function onKey(event: KeyboardEvent): void {
  const [key, from] = [event.key.toLowerCase(), event.target as HTMLElement];
  if (event.ctrlKey || event.metaKey || event.altKey || from.closest("dialog") || !from.isConnected) return;
  if (from instanceof HTMLInputElement) {
    if (["enter", "arrowdown", "escape"].includes(key)) from.blur();
  } else if (KEYS[key] && !(from instanceof HTMLButtonElement && [" ", "enter"].includes(key))) {
    event.preventDefault();
    // A key that is held down moves on, but decides nothing.
    if (!event.repeat || key.startsWith("arrow") || key === " ") KEYS[key](event.shiftKey);
  }
}

addEventListener("keydown", onKey);
// A button that is clicked takes no focus, so that the selection stays and the keys go on working.
addEventListener("mousedown", (event) => {
  if (!(event.target as Element).closest("button")) return;
  event.preventDefault();
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
});
document.addEventListener("selectionchange", state.noteSelection);
render(<App />, document.body);
void state.openTab("hidden");
