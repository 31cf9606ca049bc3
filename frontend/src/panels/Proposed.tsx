import { useSignal } from "@preact/signals";
import { Button, Form } from "../controls";
import { isBusy, proposal, review, untried } from "../state/learning";
import { counted } from "../text";
import type { ProposedRule } from "../types";
import { Chip, InContext } from "./parts";

const [FIRST_MATCHES, FIRST_WORDS] = [4, 24];

/** One rule under review. A change is tried on the corpus before it can be accepted. */
export function Proposed({ rule }: { rule: ProposedRule }) {
  const showsAll = useSignal(false);
  const { name, isAccepted } = rule;
  const { pattern, words } = untried.value[name] ?? rule;
  const [kept, isChanged] = [new Set(words), Boolean(untried.value[name])];
  const hasMore = rule.matches.length > FIRST_MATCHES || (rule.hasList && rule.words.length > FIRST_WORDS);

  const change = (next: { pattern: string; words: string[] }) => {
    const isSame = next.pattern === rule.pattern && next.words.length === rule.words.length;
    untried.value = { ...untried.value, [name]: isSame ? undefined : next };
  };
  const toggle = (word: string) =>
    change({ pattern, words: rule.words.filter((one) => kept.has(one) !== (one === word)) });
  const tryOut = () => review("edit_proposed", { name, pattern: pattern.trim(), words });
  const showAll = () => {
    showsAll.value = true;
  };
  const verdict = (label: number) =>
    proposal.value?.isLabelled ? (label ? "right" : "wrong") : label < 0.5 ? "doubt" : "";

  return (
    <article class="proposed" aria-label={name}>
      <div class="row">
        <Chip {...rule} />
        <span class="wide">
          <code>{`${rule.isVeto ? "veto " : ""}${name}`}</code> <small class="quiet">{rule.evidence}</small>
        </span>
        {isAccepted ? (
          <span class="good">accepted</span>
        ) : (
          <>
            <Button disabled={isBusy.value} run={isChanged ? tryOut : () => review("decide", { name, accept: true })}>
              {isChanged ? "Try the change" : "Accept"}
            </Button>
            <Button disabled={isBusy.value} run={() => review("decide", { name, accept: false })}>
              Reject
            </Button>
          </>
        )}
      </div>
      {!isAccepted && (
        <>
          <Form run={tryOut}>
            <input
              type="text"
              class="code wide"
              aria-label="Pattern"
              spellcheck={false}
              value={pattern}
              onInput={(event) => change({ pattern: event.currentTarget.value, words })}
            />
          </Form>
          {rule.hasList && (
            <div class="row words">
              <small class="quiet">{counted(words.length, "word")}; click one to drop it:</small>
              {rule.words.slice(0, showsAll.value ? undefined : FIRST_WORDS).map((word) => (
                <button type="button" key={word} aria-pressed={!kept.has(word)} onClick={() => toggle(word)}>
                  {word}
                </button>
              ))}
            </div>
          )}
          <ul class="listing">
            {rule.matches.slice(0, showsAll.value ? undefined : FIRST_MATCHES).map((match, index) => (
              <li class="entry" key={index} data-kind={verdict(match.soft_label)}>
                <span class="kind">{verdict(match.soft_label)}</span>
                <InContext excerpt={match} of={rule} />
              </li>
            ))}
          </ul>
          {hasMore && !showsAll.value && (
            <Button kind="link" run={showAll}>
              Show more
            </Button>
          )}
        </>
      )}
    </article>
  );
}
