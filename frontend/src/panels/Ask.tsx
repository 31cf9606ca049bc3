import { useSignal, useSignalEffect } from "@preact/signals";
import { Fragment } from "preact";
import { call, latestOnly, pause, Superseded } from "../api";
import { Failure } from "../controls";
import { reasonOf } from "../notices";
import { currentNumber, selection } from "../state/documents";
import { entities, goodEdits, hasErrors, isChecking, lastGood } from "../state/results";
import { overlaps, triple } from "../text";
import type { Answer, Found, Rival } from "../types";
import { OfEarlierRules } from "./Changes";
import { Chip, Marked, PlaceLink, Updating } from "./parts";
import { Effect, Remedies } from "./Remedies";

const startAsking = latestOnly();
let latestRequest: Promise<unknown> = Promise.resolve();

export const Ask = () => (
  <>
    <Effect />
    <Question />
  </>
);

function Question() {
  const answer = useSignal<(Answer & { document: number }) | null>(null);
  const [failure, isAsking] = [useSignal(""), useSignal(false)];

  useSignalEffect(() => {
    const [range, good, document, isLatest] = [selection.value, lastGood.value, currentNumber.value, startAsking()];
    const ask = async (): Promise<void> => {
      // The selection may still be growing, and questions that nobody waits for must not queue up.
      await Promise.allSettled([pause(60), latestRequest]);
      if (!range || !good || !isLatest()) return;
      const shown = entities.peek().filter((entity) => overlaps(entity, range));
      const question = {
        edits: goodEdits.peek(),
        document,
        span: triple({ ...range, label: "" }),
        shown: shown.map(triple),
      };
      try {
        const request = call<Answer>("explain", question);
        latestRequest = request;
        const result = await request;
        if (isLatest()) [answer.value, failure.value] = [{ ...result, document }, ""];
      } catch (error) {
        if (error instanceof Superseded) return ask();
        if (isLatest()) [answer.value, failure.value] = [null, reasonOf(error)];
      }
      if (isLatest()) isAsking.value = false;
    };
    [failure.value, isAsking.value] = ["", true];
    void ask();
  });

  const range = selection.value;
  if (!range) return <Invitation />;
  const shown = answer.value;
  if (!shown || shown.document !== currentNumber.value || !overlaps(shown, range)) {
    return failure.value ? (
      <Failure reason={failure.value} />
    ) : (
      <p class="quiet" aria-busy={Boolean(lastGood.value)}>
        {lastGood.value || !hasErrors.value ? "Looking…" : "Mend the rules first."}
      </p>
    );
  }
  return (
    <Updating isBusy={isAsking.value || isChecking.value}>
      <OfEarlierRules />
      {!shown.isFound && (
        <h2>
          Why is “<bdi>{shown.text}</bdi>” not marked{shown.found.some((one) => !one.isFact) && " as it stands"}?
        </h2>
      )}
      {shown.causes.map((cause) => (
        <p class="cause" key={cause}>
          {cause.split("`").map((piece, n) => (n % 2 ? <code key={n}>{piece}</code> : piece))}
        </p>
      ))}
      {shown.isFound && <Evidence found={shown.found} />}
      <Remedies answer={shown} key={`${shown.document} ${shown.start} ${shown.end}`} />
      {!shown.isFound && <Evidence found={shown.found} />}
      <Rivals heading="Candidates that lost" rivals={shown.losers} />
      <Rivals heading="The nearest rules, and where each fails" rivals={shown.nearest} />
      {shown.lists.length > 0 && <p class="note">It is on {shown.lists.map((name) => `@${name}`).join(", ")}.</p>}
    </Updating>
  );
}

const Invitation = () => (
  <div class="invitation">
    <p>
      <b>Click an entity</b> to see the rule that found it, or to be rid of it. <b>Select a name that was missed</b> to
      see why, and to mend it.
    </p>
    <p class="quiet">
      In the document, <kbd>n</kbd> and <kbd>p</kbd> go to the next and the previous entity, and <kbd>]</kbd> and{" "}
      <kbd>[</kbd> to the next and the previous document. Paste text there, or drop files anywhere.
    </p>
  </div>
);

const Evidence = ({ found }: { found: Found[] }) => (
  <>
    {found.map((one, index) => (
      <div class="finding" key={index}>
        <p>
          <Marked {...one} /> {one.isFact ? "is a fact from" : "was found by"}{" "}
          {one.source ? <PlaceLink {...one.source} /> : "the model"}
        </p>
        <dl>
          {one.evidence.map(([name, value]) => (
            <Fragment key={name + value}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
        </dl>
      </div>
    ))}
  </>
);

function Rivals({ heading, rivals }: { heading: string; rivals: Rival[] }) {
  if (!rivals.length) return null;
  return (
    <>
      <h3>{heading}</h3>
      <ul class="listing">
        {rivals.map((rival, index) => (
          <li class="rival" key={index}>
            {rival.text ? <Marked {...rival} text={rival.text} /> : <Chip {...rival} />} <PlaceLink {...rival.rule} />
            <p class="quiet">{rival.reasons.join("; ")}</p>
          </li>
        ))}
      </ul>
    </>
  );
}
