import { Failure } from "../controls";
import { corpusError, summary } from "../state/results";
import { counted, figure } from "../text";
import { Chip, Mentions } from "./parts";

export function Changes() {
  if (!summary.value) return <Failure reason={corpusError.value} />;
  const { gained, lost, done, changes, canCompare } = summary.value;
  const verdict = gained + lost ? `${figure(gained)} gained and ${figure(lost)} lost` : "Nothing gained or lost";
  return (
    <>
      <p class="quiet">
        {canCompare
          ? `${verdict} since the last save, in ${counted(done, "document")}.`
          : "The saved rules do not run, so there is nothing to compare with."}
        {changes.length < gained + lost && ` These are the first ${changes.length}.`}
      </p>
      <Failure reason={corpusError.value} />
      <Mentions mentions={changes} />
    </>
  );
}

export const Totals = () => (
  <>
    <p class="quiet">What the rules find in {counted(summary.value?.done ?? 0, "document")}.</p>
    <p class="row">
      {summary.value?.labels.map((one) => (
        <span key={one.label}>
          <Chip {...one} /> {figure(one.count)}
        </span>
      ))}
    </p>
  </>
);
