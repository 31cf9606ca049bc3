import { useSignal } from "@preact/signals";
import { Button, Form } from "../controls";
import { decide, dropWord, task, tryPattern, typePattern, untried } from "../state/learning";
import { counted } from "../text";
import type { ProposedRule } from "../types";
import { Chip, InContext, ShowMore } from "./parts";

const [FIRST_MATCHES, FIRST_WORDS] = [4, 24];
const KINDS = { rule: "", veto: "veto ", "switch off": "switches off " };

/** One rule under review. A change is tried on the corpus before it can be accepted. */
export function Proposed({ rule }: { rule: ProposedRule }) {
  const { name, state } = rule;
  const [typed, disabled] = [untried.value[name], Boolean(task.value)];
  const tryOut = () => typed !== undefined && tryPattern(name, typed.trim());
  const undo = () => (typed === undefined ? decide(name, "undo") : typePattern(name, undefined));
  const canUndo = state !== "open" || rule.isEdited || typed !== undefined;
  return (
    <article class="proposed" aria-label={name} data-state={state}>
      <div class="row">
        {rule.label !== "_" && <Chip {...rule} />}
        <b class="wide">{rule.sentence}</b>
        {state !== "open" && <span class={state === "accepted" ? "good" : "bad"}>{state}</span>}
        <Button once disabled={disabled || !canUndo} run={undo}>
          Undo
        </Button>
        {state === "open" && (
          <>
            <Button once disabled={disabled} run={typed === undefined ? () => decide(name, "accept") : tryOut}>
              {typed === undefined ? "Accept" : "Try the change"}
            </Button>
            <Button once disabled={disabled} run={() => decide(name, "reject")}>
              Reject
            </Button>
          </>
        )}
      </div>
      {state === "open" && (
        <>
          <p class="quiet">
            <code>{KINDS[rule.kind] + name}</code> {rule.figures}.
          </p>
          {rule.pattern && (
            <Form run={tryOut}>
              <input
                type="text"
                class="code wide"
                aria-label="Pattern"
                spellcheck={false}
                value={typed ?? rule.pattern}
                onInput={({ currentTarget: { value } }) =>
                  typePattern(name, value === rule.pattern ? undefined : value)
                }
              />
            </Form>
          )}
          {rule.words.length > 0 && <Words rule={rule} />}
          <Matches rule={rule} />
        </>
      )}
    </article>
  );
}

function Words({ rule: { name, kind, words, dropped } }: { rule: ProposedRule }) {
  const [most, out] = [useSignal(FIRST_WORDS), new Set(dropped)];
  const [noun, invitation] = kind === "switch off" ? ["pack rule", "keep it on"] : ["word", "drop it"];
  return (
    <div class="row words">
      <small class="quiet">{`${counted(words.length - out.size, noun)}; click one to ${invitation}:`}</small>
      {words.slice(0, most.value).map((word) => (
        <button
          type="button"
          key={word}
          aria-pressed={out.has(word)}
          onClick={(event) => event.detail > 1 || dropWord(name, word, !out.has(word))}
        >
          {word}
        </button>
      ))}
      {words.length > most.value && <ShowMore most={most} />}
    </div>
  );
}

function Matches({ rule }: { rule: ProposedRule }) {
  const most = useSignal(FIRST_MATCHES);
  return (
    <>
      <ul class="listing">
        {rule.matches.slice(0, most.value).map((match, index) => (
          <li class="entry" key={index} data-kind={match.verdict}>
            <span class="kind">{match.verdict}</span>
            <InContext excerpt={match} of={{ label: rule.label === "_" ? "" : rule.label }} />
          </li>
        ))}
      </ul>
      {rule.matches.length > most.value && <ShowMore most={most} />}
    </>
  );
}
