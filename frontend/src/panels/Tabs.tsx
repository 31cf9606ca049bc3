import type { Signal } from "@preact/signals";
import type { ComponentChildren, ComponentType } from "preact";

export type Tab = { name: string; panel: ComponentType; badge?: ComponentChildren };

export function Tabs({ tabs, chosen }: { tabs: Tab[]; chosen: Signal<string> }) {
  const index = tabs.findIndex((tab) => tab.name === chosen.value);
  const Panel = tabs[index]?.panel;
  const choose = (name: string) => {
    chosen.value = name;
  };
  const onArrow = (event: KeyboardEvent) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!by) return;
    const next = (event.currentTarget as HTMLElement).children[(index + by + tabs.length) % tabs.length] as HTMLElement;
    next.focus();
    next.click();
  };
  return (
    <section class="pane panels">
      <div class="bar tabs" role="tablist" onKeyDown={onArrow}>
        {tabs.map(({ name, badge }, n) => (
          <button
            type="button"
            role="tab"
            key={name}
            aria-selected={n === index}
            tabIndex={n === index ? 0 : -1}
            onClick={() => choose(name)}
          >
            {name} {badge}
          </button>
        ))}
      </div>
      <div class="panel" role="tabpanel" aria-label={chosen.value} key={chosen.value}>
        {Panel && <Panel />}
      </div>
    </section>
  );
}
