import { useEffect, useRef } from "preact/hooks";
import { Button } from "../controls";
import { mountRules } from "../editor/rules";
import { reporting } from "../notices";
import { activePath, buffers, discard, isDirty, open, ownFiles, save, unsaved } from "../state/files";
import { session } from "../state/page";
import { baseName } from "../text";

export function RulesPane() {
  const editor = useRef<HTMLDivElement>(null);
  useEffect(() => void (editor.current && mountRules(editor.current)), []);
  const active = buffers.value[activePath.value];
  const dirty = unsaved.value.map((buffer) => buffer.path);
  const paths = [...new Set([session.value.root, session.value.first, ...ownFiles.value, ...dirty, activePath.value])];
  return (
    <section class="pane rules">
      <div class="bar">
        <nav class="tabs wide" aria-label="Files">
          {paths.map((path) => (
            <button
              type="button"
              key={path}
              title={path}
              aria-current={path === active?.path}
              onClick={() => reporting(open(path))}
            >
              {baseName(path)}
              {isDirty(buffers.value[path]) && " •"}
            </button>
          ))}
        </nav>
        {active && !active.editable && <span class="quiet">read only</span>}
        {isDirty(active) && !active?.hasConflict && (
          <Button kind="link" run={() => discard(activePath.value)} title="Ctrl-Z in the editor brings your text back">
            Discard
          </Button>
        )}
        <Button kind="button primary" disabled={!dirty.length} run={save} title="Ctrl-S">
          {dirty.length ? "Save" : "Saved"}
        </Button>
      </div>
      {active?.hasConflict && (
        <p class="banner" role="alert">
          This file has changed on disk, so it will not be overwritten. Copy what you want to keep, then{" "}
          <Button kind="link" run={() => discard(active.path)}>
            load the version on disk
          </Button>
          .
        </p>
      )}
      <div class="editor" ref={editor} />
    </section>
  );
}
