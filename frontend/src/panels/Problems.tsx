import { Button, Failure } from "../controls";
import { reveal } from "../state/files";
import { corpusError, hasErrors, lastGood, problems } from "../state/results";
import { baseName, counted } from "../text";

const KINDS = { error: "error", warning: "warning", example: "example fails" };
const MOST_LISTED = 200;

export function Problems() {
  const examples = lastGood.value?.examples ?? 0;
  const failed = problems.value.filter((problem) => problem.kind === "example").length;
  const passed = examples
    ? ` ${examples - failed} of ${counted(examples, "example")} pass${examples === 1 ? "es" : ""}.`
    : "";
  return (
    <>
      {hasErrors.value ? (
        <p class="quiet">
          These rules do not run{lastGood.value && ", so the marks are those of the last ones that did"}.
        </p>
      ) : (
        lastGood.value && <p class="quiet">The rules load.{passed}</p>
      )}
      <Failure reason={corpusError.value} />
      <ul class="listing">
        {problems.value.slice(0, MOST_LISTED).map(({ kind, message, place }, index) => (
          <li key={index} data-kind={kind}>
            <Button kind="entry" run={() => reveal(place)}>
              <span class="kind">{KINDS[kind]}</span>
              <span class="excerpt">{message}</span>
              <small>{`${baseName(place.file)}:${place.line}`}</small>
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}
