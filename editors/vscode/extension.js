const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = (context) => {
  const start = () => {
    const [command, ...args] = workspace.getConfiguration("rulener").get("command");
    const fileEvents = workspace.createFileSystemWatcher("**/*.{rules,txt,csv,tsv}");
    const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "rulener" }));
    context.subscriptions.push(fileEvents);
    client = new LanguageClient("rulener", "rulener", { command, args }, { documentSelector, synchronize: { fileEvents } });
    return client.start();
  };
  if (workspace.isTrusted) return start();
  context.subscriptions.push(workspace.onDidGrantWorkspaceTrust(start));
};

exports.deactivate = () => (client?.isRunning() ? client.stop() : undefined);
