import { isBehind, mostListed, summary } from "../state/corpus";
import { session } from "../state/page";
import { baseName, counted } from "../text";
import type { Scorecard } from "../types";
import { OfEarlierRules } from "./Changes";
import { Chip, Mentions, ScoreTable, ShowMore, Updating } from "./parts";

/** One table for each thing that `rulener eval` can be given, so that the figures are the same as there. */
export function Scores() {
  if (!summary.value) return null;
  const { ofCorrections, ofFiles } = summary.value;
  return (
    <Updating isBusy={isBehind.value}>
      {ofCorrections.documents + ofFiles.documents > 0 && <OfEarlierRules />}
      <Card card={ofCorrections} noun="corrected document" source={baseName(session.value.corrections)} />
      <Card card={ofFiles} noun="labelled document" source="their files, without your corrections" />
    </Updating>
  );
}

function Card({ card, noun, source }: { card: Scorecard; noun: string; source: string }) {
  if (!card.documents) return null;
  const others = Object.keys(card.unscored).join(", ");
  const renamed = Object.entries(card.renamed).map(([gold, ours]) =>
    ours === "O" ? ` ${gold} is left out.` : ` ${gold} counts as ${ours}.`,
  );
  return (
    <section aria-label={`Scores on ${noun}s`}>
      <h3>The rules' scores on {counted(card.documents, noun)}</h3>
      <ScoreTable
        rows={[card.overall, ...card.scores]}
        name={(one) => (one.label ? <Chip {...one} /> : <b>overall</b>)}
      />
      {card.facts.length > 0 && (
        <ScoreTable
          rows={card.facts}
          name={(one) => (
            <>
              fact <Chip {...one} />
            </>
          )}
        />
      )}
      {card.values.gold > 0 && (
        <p>{`${card.values.correct} of ${counted(card.values.gold, "value")} of the entities that were found are right.`}</p>
      )}
      <p class="note">
        As <code>rulener eval</code> scores {source}.{renamed}
        {others && ` Not scored, as no ${noun} has them: ${others}.`}
      </p>
      {card.mistakes.length > 0 && <h3>Where the rules differ</h3>}
      <Mentions mentions={card.mistakes} />
      {card.hasMore && <ShowMore most={mostListed} />}
    </section>
  );
}
