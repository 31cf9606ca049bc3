import { isConnected } from "./api";
import { Notice } from "./controls";
import { Ask } from "./panels/Ask";
import { Changes, Totals } from "./panels/Changes";
import { Correct } from "./panels/Correct";
import { DocumentPane } from "./panels/DocumentPane";
import { Documents } from "./panels/Documents";
import { Learn } from "./panels/Learn";
import { Problems } from "./panels/Problems";
import { percent } from "./panels/parts";
import { RulesPane } from "./panels/RulesPane";
import { Search } from "./panels/Search";
import { Syntax } from "./panels/Syntax";
import { Tabs } from "./panels/Tabs";
import { buffers } from "./state/buffers";
import { corpusError, isBehind, summary } from "./state/corpus";
import { rulesPanel, session, textPanel } from "./state/page";
import { losingRules } from "./state/remedies";
import { hasErrors, problems } from "./state/results";
import { capitalised, counted, figure } from "./text";

export const App = () => (
  <>
    <header class="row">
      <h1 class="wide">
        <span class="brand">rulener</span> workbench
      </h1>
      <Status />
    </header>
    <Trouble />
    <main>
      <div class="column">
        <RulesPane />
        <RulesPanels />
      </div>
      <div class="column" data-panel={textPanel.value}>
        <DocumentPane />
        <TextPanels />
      </div>
    </main>
    <Notice />
  </>
);

function Trouble() {
  const isSent = Object.values(buffers.value).every((buffer) => buffer.text === buffer.shared);
  if (isConnected.value && !session.value.failure) return null;
  return (
    <p class="banner" role="alert">
      {isConnected.value ? (
        capitalised(session.value.failure)
      ) : (
        <>
          The workbench has stopped. Run <code>rulener ui</code> as before, and open the new address.{" "}
          {isSent
            ? "Your unsaved rules will be there."
            : `What you typed since is kept by this browser, and comes back on port ${location.port}; for another, copy it.`}
        </>
      )}
    </p>
  );
}

function Status() {
  const { done = 0, total = 0, totals = [] } = summary.value ?? {};
  const found = totals.reduce((sum, label) => sum + label.count, 0);
  const isBusy = isBehind.value;
  const documents = done < total ? `${figure(done)} of ${counted(total, "document")}` : counted(total, "document");
  return (
    <span class="status quiet" aria-busy={isBusy}>
      {summary.value ? `${counted(found, "mark")} in ${documents}` : isBusy && "Loading the rules"}
    </span>
  );
}

function RulesPanels() {
  const count = problems.value.length + losingRules.value.length + Number(Boolean(corpusError.value));
  const isBad = hasErrors.value || corpusError.value || problems.value.some((one) => one.kind === "example");
  const { gained = 0, lost = 0, changed = 0 } = summary.value?.comparisons[0] ?? {};
  const changes = gained + lost + changed > 0 && (
    <span aria-busy={isBehind.value}>
      <small class="good">+{figure(gained)}</small> <small class="bad">−{figure(lost)}</small>
      {changed > 0 && <small> ~{figure(changed)}</small>}
    </span>
  );
  const tabs = [
    { name: "Problems", panel: Problems, badge: count > 0 && <small class={isBad ? "bad" : ""}>{count}</small> },
    { name: "Changes", panel: Changes, badge: changes },
    { name: "Totals", panel: Totals },
    { name: "How to write rules", panel: Syntax },
  ];
  return <Tabs tabs={tabs} chosen={rulesPanel} />;
}

function TextPanels() {
  const card = [summary.value?.ofCorrections, summary.value?.ofFiles].find((one) => one?.scores.length);
  const score = card && <small aria-busy={isBehind.value}>F1 {percent(card.overall.f1)}</small>;
  const tabs = [
    { name: "Ask", panel: Ask },
    { name: "Search", panel: Search },
    { name: "Correct", panel: Correct, badge: score },
    { name: "Learn", panel: Learn },
    { name: "Documents", panel: Documents },
  ];
  return <Tabs tabs={tabs} chosen={textPanel} />;
}
