import { signal } from "@preact/signals";
import { call, latestOnly } from "../api";
import { Button, Failure, Field, Form } from "../controls";
import { reasonOf } from "../notices";
import { lastGood } from "../state/results";
import { counted } from "../text";
import type { Mention } from "../types";
import { Mentions } from "./parts";

type Matches = { matches: Mention[]; count: number; done: number; total: number };

const MOST_LISTED = 200;
const pattern = signal("");
const result = signal<Matches | null>(null);
const failure = signal("");
const isSearching = signal(false);
const startSearching = latestOnly();

async function find(): Promise<void> {
  const [isLatest, question] = [startSearching(), { edits: lastGood.peek()?.edits ?? {}, pattern: pattern.peek() }];
  [result.value, failure.value, isSearching.value] = [null, "", true];
  try {
    for (let all: Matches = { matches: [], count: 0, done: 0, total: 1 }; all.done < all.total; ) {
      const more = await call<Matches>("search", { ...question, start: all.done });
      if (!isLatest()) return;
      all = {
        ...more,
        matches: [...all.matches, ...more.matches].slice(0, MOST_LISTED),
        count: all.count + more.count,
      };
      result.value = all;
    }
  } catch (error) {
    if (isLatest()) failure.value = reasonOf(error);
  }
  if (isLatest()) isSearching.value = false;
}

function stop(): Promise<unknown> {
  startSearching();
  isSearching.value = false;
  return call("stop_search");
}

export function Search() {
  const found = result.value;
  return (
    <>
      <Form run={find}>
        <Field value={pattern} name="Pattern" kind="code wide" placeholder='"in" Cap+' />
        <button type="submit" class="button primary">
          Search
        </button>
        {isSearching.value && <Button run={stop}>Stop</Button>}
      </Form>
      <Failure reason={failure.value} />
      {found ? (
        <>
          <p class="note">
            {counted(found.count, "match", "matches")} in {counted(found.done, "document")}.
            {found.count > found.matches.length && ` These are the first ${found.matches.length}.`}
          </p>
          <Mentions mentions={found.matches} />
        </>
      ) : (
        <p class="note">
          Search every document with a pattern, as in a rule: <code>"in" Cap+</code>, <code>Number Lower</code> or{" "}
          <code>{"<PER> Lower"}</code>. Your lists, macros and entities can be used.
        </p>
      )}
    </>
  );
}
