import { Button, Failure } from "../controls";
import { close, failure, learn, progress, proposal, stop, takeUp, task } from "../state/learning";
import { session } from "../state/page";
import { hasErrors } from "../state/results";
import { counted } from "../text";
import { Proposed } from "./Proposed";
import { ScoreTable } from "./parts";

export function Learn() {
  return (
    <>
      <div class="steady">
        {task.value ? <Progress /> : proposal.value ? <Verdict /> : <Start />}
        <Failure reason={failure.value} />
      </div>
      <Notes />
      {proposal.value?.rules.map((rule) => (
        <Proposed key={rule.name} rule={rule} />
      ))}
    </>
  );
}

function Start() {
  const scored = session.value.withGold;
  return (
    <>
      <p>rulener can propose new rules and names on top of yours. You review each one, with its matches.</p>
      <div class="row">
        <Button kind="button primary" once disabled={!scored || hasErrors.value} run={() => learn(false)}>
          Learn from {counted(scored, "labelled document")}
        </Button>
        <Button once disabled={hasErrors.value} run={() => learn(true)}>
          Learn from the text of {counted(session.value.documents, "document")}
        </Button>
      </div>
      <p class="note">
        Your rules are saved first. Corrections give the better rules. Without them, it takes enough text for your rules
        to find each label some tens of times.
      </p>
    </>
  );
}

function Progress() {
  const [stage, done, total] = progress.value ?? [task.value, 0, null];
  return (
    <div class="row">
      <span role="status">{stage}…</span>
      {total ? <progress class="wide" value={done} max={total} /> : <progress class="wide" />}
      <Button once run={stop}>
        Stop
      </Button>
      {proposal.value && (
        <Button once run={close}>
          Close
        </Button>
      )}
    </div>
  );
}

function Verdict() {
  const rules = proposal.value?.rules ?? [];
  const count = (state: string) => rules.filter((rule) => rule.state === state).length;
  return (
    <div class="row">
      <span class="wide">
        <b>{counted(rules.length, "proposed rule")}</b>, {count("accepted")} accepted, {count("rejected")} rejected
      </span>
      <Button
        kind="button primary"
        once
        disabled={!proposal.value?.canUse}
        run={takeUp}
        title="All that you have not rejected"
      >
        Use these rules
      </Button>
      <Button once run={close}>
        Close
      </Button>
    </div>
  );
}

function Notes() {
  const { scores = [], notes = [] } = proposal.value ?? {};
  return (
    <>
      {scores.length > 0 && (
        <>
          <h3>Before these decisions, on text that was held out</h3>
          <ScoreTable rows={scores} name={(counts) => counts.label} />
        </>
      )}
      {notes.map((note) => (
        <p class="note" key={note}>
          {note}
        </p>
      ))}
    </>
  );
}
