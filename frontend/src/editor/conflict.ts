// Two versions of a file in one editor. Each difference can be settled by itself.
import { unifiedMergeView } from "@codemirror/merge";
import type { Extension } from "@codemirror/state";

export function besideOtherVersion(original: string, where: string): Extension {
  const names = { accept: "Keep mine", reject: `Take that ${where}` };
  return unifiedMergeView({
    original,
    gutter: false,
    syntaxHighlightDeletions: false,
    mergeControls: (kind, action) =>
      Object.assign(document.createElement("button"), {
        className: "button",
        textContent: names[kind],
        onclick: action,
      }),
  });
}
