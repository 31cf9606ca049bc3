import { useSignal } from "@preact/signals";
import { Button, Failure } from "../controls";
import { corpusError, isBehind } from "../state/corpus";
import { reveal } from "../state/files";
import { PAGE } from "../state/page";
import { type LosingRule, letWin, losingRules, showLoss } from "../state/remedies";
import { hasErrors, hasMarks, lastGood, problems } from "../state/results";
import { baseName, counted } from "../text";
import { ShowMore } from "./parts";

const KINDS = { error: "error", warning: "warning", example: "example fails" };

export function Problems() {
  const most = useSignal(PAGE);
  const examples = lastGood.value?.examples ?? 0;
  const failed = problems.value.filter((problem) => problem.kind === "example").length;
  const passed = examples
    ? ` ${examples - failed} of ${counted(examples, "example")} pass${examples === 1 ? "es" : ""}.`
    : "";
  return (
    <>
      {hasErrors.value ? (
        <p class="quiet">
          These rules do not run{hasMarks.value && ", so the marks are those of the last ones that did"}.
        </p>
      ) : (
        lastGood.value && <p class="quiet">The rules load.{passed}</p>
      )}
      <Failure reason={corpusError.value} />
      <ul class="listing">
        {problems.value.slice(0, most.value).map(({ kind, message, place }, index) => (
          <li key={index} data-kind={kind}>
            <Button kind="entry" run={() => reveal(place)}>
              <span class="kind">{KINDS[kind]}</span>
              <span class="excerpt">{message}</span>
              <small>{`${baseName(place.file)}:${place.line}`}</small>
            </Button>
          </li>
        ))}
        {losingRules.value.map((problem) => (
          <li key={problem.losing.rule} class="entry">
            <span class="kind">rule loses</span>
            <span class="excerpt loss">
              <LossNote problem={problem} />
            </span>
            <Button kind="link" run={() => reveal(problem.place)}>
              <small>{`${baseName(problem.place.file)}:${problem.place.line}`}</small>
            </Button>
          </li>
        ))}
      </ul>
      {problems.value.length > most.value && <ShowMore most={most} />}
    </>
  );
}

export const LossNote = ({ problem: { message, losing } }: { problem: LosingRule }) => (
  <span aria-busy={isBehind.value}>
    <code>{losing.rule}</code> {message}{" "}
    <Button kind="link" run={() => showLoss(losing)}>
      Show
    </Button>{" "}
    {!losing.isVetoed && (
      <Button kind="link" once run={() => letWin(losing)} title="Raises its priority, or lets it run first">
        Let it win
      </Button>
    )}
  </span>
);
