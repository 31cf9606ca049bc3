import { useEffect, useRef } from "preact/hooks";
import { isConnected } from "../api";
import { Button } from "../controls";
import { mountRules } from "../editor/rules";
import { reporting } from "../notices";
import { buffers, isDirty, setText, unsaved } from "../state/buffers";
import { activePath, discard, keepMine, open, otherVersion, ownFiles, save, takeOther } from "../state/files";
import { session } from "../state/page";
import { baseName } from "../text";

export function RulesPane() {
  const editor = useRef<HTMLDivElement>(null);
  useEffect(() => void (editor.current && mountRules(editor.current)), []);
  const active = buffers.value[activePath.value];
  const other = otherVersion(active);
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
        {active?.discarded && !isDirty(active) && (
          <Button kind="link" once run={() => setText(active.path, active.discarded ?? active.text)}>
            Undo discard
          </Button>
        )}
        {isDirty(active) && !other && isConnected.value && (
          <Button kind="link" once run={() => discard(activePath.value)}>
            Discard
          </Button>
        )}
        <Button kind="button primary" disabled={!dirty.length || !isConnected.value} run={save} title="Ctrl-S">
          {dirty.length ? "Save" : "Saved"}
        </Button>
      </div>
      {active && other && (
        <div class="banner row" role="alert">
          <p>
            This file has also changed {other.where}. Both versions are below: <del>that one</del> and <ins>yours</ins>.
            Nothing is saved until you choose.
          </p>
          <Button run={() => keepMine(active)}>Keep what the editor has</Button>
          <Button run={() => takeOther(active)}>Use the version {other.where}</Button>
        </div>
      )}
      <div class="editor" ref={editor} />
    </section>
  );
}
