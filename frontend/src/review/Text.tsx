// The right pane: a term in each of its places, or a whole document; and what can be decided about it.
import { computed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { Button } from "../controls";
import { counted } from "../text";
import { hueOf, keepInView } from "./Lists";
import { decide, isPreview, mark, markId, next, openPlace, row, selected, shown, target } from "./state";
import type { Action, Mark, Piece, Places, Reading } from "./types";

function Marked({ one }: { one: Mark }) {
  // Only the two marks that change are drawn again, however long the document is.
  const isCurrent = useMemo(() => computed(() => markId.value === one.id), [one.id]).value;
  const isGone = isPreview.value && one.state === "hidden";
  const choose = () => {
    markId.value = one.id;
  };
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the arrow keys go from mark to mark
    <mark
      class={`${one.state} ${one.isDoubtful ? "doubtful" : ""}`}
      style={hueOf(one.hue)}
      title={one.reason}
      data-label={isGone ? "" : one.alias.slice(1, -1)}
      aria-current={isCurrent}
      ref={isCurrent ? keepInView : null}
      onClick={choose}
    >
      {isGone ? one.alias : one.text}
    </mark>
  );
}

const Pieces = ({ pieces }: { pieces: Piece[] }) => (
  <>{pieces.map((piece) => (typeof piece === "string" ? piece : <Marked key={piece.id} one={piece} />))}</>
);

const Lines = ({ places }: { places: Places }) => (
  <>
    {places.lines.map(({ name, document, pieces }) => {
      const own = pieces[1] as Mark;
      return (
        <div class="place" key={own.id}>
          <p dir="auto" data-passage={own.passage}>
            <Pieces pieces={pieces} />
          </p>
          <Button kind="link one-line" title={`Open ${name}`} run={() => openPlace(document, own.id)}>
            <bdi>{name}</bdi>
          </Button>
        </div>
      );
    })}
    {places.total > places.lines.length && (
      <p class="note">And {counted(places.total - places.lines.length, "more place")}.</p>
    )}
  </>
);

const Passages = ({ reading }: { reading: Reading }) => (
  <>
    {reading.passages.map(({ id, place, fields }) => (
      <div class={place && reading.passages.length > 1 ? "passage cells" : "passage"} key={id} data-passage={id}>
        {reading.passages.length > 1 && <h3>{place}</h3>}
        {fields.map(({ title, pieces }, index) => (
          <p dir="auto" key={index} data-title={title || undefined}>
            <Pieces pieces={pieces} />
          </p>
        ))}
      </div>
    ))}
  </>
);

const ACTIONS: [Action, string][] = [
  ["keep", "Keep"],
  ["hide", "Hide"],
  ["join", "Join alias"],
  ["split", "Split alias"],
];

function Decide() {
  const [on, own] = [target.value, selected.value ? undefined : mark.value];
  const fate = own && { hidden: `becomes ${own.alias}`, kept: "stays, as you decided", possible: "stays" }[own.state];
  const isOff = (action: Action) => !on || ((action === "join" || action === "split") && !own?.alias);
  return (
    <div class="decide">
      <p class="one-line" aria-live="polite">
        {on ? <b dir="auto">{on.text}</b> : <span class="quiet">Select words, click a mark, or press → or D.</span>}
        {own && <span class="quiet">{` ${fate} · ${own.reason}`}</span>}
      </p>
      {[false, true].map((isHere) => (
        <div class="row" key={isHere}>
          <span class="scope quiet">{isHere ? "This document" : "Everywhere"}</span>
          {ACTIONS.map(([action, name]) => (
            <Button
              key={action}
              once
              label={`${name} ${isHere ? "here" : "everywhere"}`}
              disabled={isOff(action)}
              run={() => decide(action, isHere)}
            >
              {name} <kbd>{(isHere ? "⇧" : "") + name[0]}</kbd>
            </Button>
          ))}
        </div>
      ))}
    </div>
  );
}

export function Text() {
  const [view, own] = [shown.value, row.value];
  const isDocument = view !== null && "passages" in view;
  const toggle = () => {
    isPreview.value = !isPreview.value;
  };
  return (
    <section class="pane" aria-label="Text">
      <div class="bar">
        <h2 class="one-line" dir="auto">
          {own?.text}
        </h2>
        <span class="wide quiet">{view && !isDocument && counted(view.total, "place")}</span>
        <Button run={toggle}>
          {isPreview.value ? "Show the original" : "Show the result"} <kbd>V</kbd>
        </Button>
        <Button once disabled={!view} run={next}>
          {isDocument ? "Read, next" : "Next"} <kbd>Enter</kbd>
        </Button>
      </div>
      <div class={`panel reading ${isPreview.value ? "preview" : ""}`} key={own?.id}>
        {view && (isDocument ? <Passages reading={view} /> : <Lines places={view} />)}
      </div>
      <Decide />
    </section>
  );
}
