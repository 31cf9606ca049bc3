import { signal, untracked, useSignalEffect } from "@preact/signals";
import { call, latestOnly, pause, Superseded } from "../api";
import { Button, Failure, Field, Form } from "../controls";
import { reasonOf } from "../notices";
import { corpusVersion, diskVersion } from "../state/following";
import { PAGE } from "../state/page";
import { goodEdits, isChecking } from "../state/results";
import { counted } from "../text";
import type { Edits, Mention } from "../types";
import { OfEarlierRules } from "./Changes";
import { Mentions, ShowMore, Updating } from "./parts";

type Matches = { matches: Mention[]; count: number; done: number; total: number; isPlain?: boolean };

const TYPING_PAUSE = 400;
const [typed, failure] = [signal(""), signal("")];
const asked = signal<{ pattern: string } | null>(null);
const most = signal(PAGE);
const result = signal<Matches | null>(null);
const isSearching = signal(false);
/** The result of the search before, for as long as the new one has none. */
let earlier: Matches | null = null;
const startSearching = latestOnly();

async function find(question: { pattern: string; edits: Edits }, listed: number): Promise<void> {
  const isLatest = startSearching();
  [failure.value, isSearching.value] = ["", true];
  earlier = result.peek();
  if (earlier) await pause(TYPING_PAUSE);
  let all: Matches = { matches: [], count: 0, done: 0, total: 1 };
  while (isLatest() && all.done < all.total) {
    try {
      const more = await call<Matches>("search", { ...question, start: all.done, most: listed - all.matches.length });
      all = { ...more, matches: [...all.matches, ...more.matches], count: all.count + more.count };
      if (isLatest()) result.value = all;
    } catch (error) {
      if (error instanceof Superseded) continue; // by another tab
      if (isLatest()) [result.value, failure.value] = [null, reasonOf(error)];
      break;
    }
  }
  if (isLatest()) isSearching.value = false;
}

function ask(): void {
  [result.value, most.value, asked.value] = [null, PAGE, { pattern: typed.peek() }];
}

function stop(): Promise<unknown> {
  startSearching();
  isSearching.value = false;
  if (result.peek() === earlier) result.value = null;
  return call("stop_search");
}

/** The matches follow the rules and the documents. */
export function Search() {
  useSignalEffect(() => {
    const [question, edits, listed] = [
      asked.value,
      goodEdits.value,
      most.value,
      diskVersion.value,
      corpusVersion.value,
    ];
    if (question) untracked(() => void find({ ...question, edits }, listed));
  });
  const found = result.value;
  return (
    <>
      <Form run={ask}>
        <Field value={typed} name="Pattern" kind="code wide" placeholder='A name, or a pattern such as "in" Cap+' />
        <button type="submit" class="button primary">
          Search
        </button>
        {isSearching.value && <Button run={stop}>Stop</Button>}
      </Form>
      <Failure reason={failure.value} />
      <Updating isBusy={isSearching.value || (found !== null && isChecking.value)}>
        {found ? (
          <>
            <OfEarlierRules />
            <p class="note">
              {counted(found.count, "match", "matches")} in {counted(found.done, "document")}
              {found.done < found.total && ` of ${found.total}`}.
              {found.isPlain && " This is no pattern, so the words were searched for, in any case."}
            </p>
            <Mentions mentions={found.matches} />
            {found.count > found.matches.length && <ShowMore most={most} />}
          </>
        ) : (
          <p class="note">
            Search every document for a name, or with a pattern as in a rule: <code>"in" Cap+</code>,{" "}
            <code>Number Lower</code> or <code>{"<PER> Lower"}</code>. Your lists, macros and entities can be used.
          </p>
        )}
      </Updating>
    </>
  );
}
