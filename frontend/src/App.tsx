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
import { rulesPanel, textPanel } from "./state/page";
import { corpusError, hasErrors, isCatchingUp, isChecking, problems, summary } from "./state/results";
import { counted, figure } from "./text";

export const App = () => (
  <>
    <header class="row">
      <h1 class="wide">
        <span class="brand">rulener</span> workbench
      </h1>
      <Status />
    </header>
    {!isConnected.value && (
      <p class="banner" role="alert">
        The workbench has stopped. This browser keeps your unsaved rules: run <code>rulener ui</code> as before, and
        open the new address.
      </p>
    )}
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

function Status() {
  const { done = 0, total = 0, labels = [] } = summary.value ?? {};
  const found = labels.reduce((sum, label) => sum + label.count, 0);
  const isBusy = isChecking.value || isCatchingUp.value;
  const documents = done < total ? `${figure(done)} of ${counted(total, "document")}` : counted(total, "document");
  return (
    <span class="status quiet" aria-busy={isBusy}>
      {summary.value ? `${counted(found, "mark")} in ${documents}` : isBusy && "Loading the rules"}
    </span>
  );
}

function RulesPanels() {
  const count = problems.value.length + Number(Boolean(corpusError.value));
  const isBad = hasErrors.value || corpusError.value || problems.value.some((one) => one.kind === "example");
  const { gained = 0, lost = 0 } = summary.value ?? {};
  const changes = gained + lost > 0 && (
    <>
      <small class="good">+{figure(gained)}</small> <small class="bad">−{figure(lost)}</small>
    </>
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
  const score = summary.value?.scored ? <small>F1 {percent(summary.value.overall.f1)}</small> : null;
  const tabs = [
    { name: "Ask", panel: Ask },
    { name: "Search", panel: Search },
    { name: "Correct", panel: Correct, badge: score },
    { name: "Learn", panel: Learn },
    { name: "Documents", panel: Documents },
  ];
  return <Tabs tabs={tabs} chosen={textPanel} />;
}
