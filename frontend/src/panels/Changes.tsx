import { Failure } from "../controls";
import { corpusError, isBehind, mostListed, summary } from "../state/corpus";
import { hasErrors } from "../state/results";
import { counted, figure } from "../text";
import type { Comparison } from "../types";
import { Chip, Mentions, ShowMore, Updating } from "./parts";

export function tally({ gained, lost, changed }: Comparison): string {
  if (!(gained + lost + changed)) return "Nothing gained or lost";
  const others = changed ? `, and ${figure(changed)} with other values,` : "";
  return `${figure(gained)} gained and ${figure(lost)} lost${others}`;
}

export const ChangeList = ({ of: { listed, gained, lost, changed } }: { of: Comparison }) => (
  <>
    <Mentions mentions={listed} />
    {listed.length < gained + lost + changed && <ShowMore most={mostListed} />}
  </>
);

export const OfEarlierRules = () =>
  hasErrors.value ? <p class="bad">The rules have an error, so this shows the last ones that ran.</p> : null;

export function Changes() {
  const [sinceSave] = summary.value?.comparisons ?? [];
  return (
    <Updating isBusy={isBehind.value}>
      <Failure reason={corpusError.value} />
      {sinceSave && (
        <>
          <OfEarlierRules />
          <p class="quiet">
            {sinceSave.canCompare
              ? `${tally(sinceSave)} since the last save, in ${counted(summary.value?.done ?? 0, "document")}.`
              : "The saved rules do not run, so there is nothing to compare with."}
          </p>
          <ChangeList of={sinceSave} />
        </>
      )}
    </Updating>
  );
}

export const Totals = () => (
  <Updating isBusy={isBehind.value}>
    {summary.value && <OfEarlierRules />}
    <p class="quiet">What the rules find in {counted(summary.value?.done ?? 0, "document")}.</p>
    <p class="row">
      {summary.value?.totals.map((one) => (
        <span key={one.label}>
          <Chip {...one} /> {figure(one.count)}
        </span>
      ))}
    </p>
  </Updating>
);
