"""The language server: the protocol's messages, to and from an `OpenFile`."""

import asyncio
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from rulener.editor.completion import complete
from rulener.editor.navigation import definitions, describe
from rulener.editor.open_file import Diagnostic, OpenFile
from rulener.editor.semantic_tokens import LEGEND, semantic_tokens
from rulener.errors import Place
from rulener.extras import needs_extra
from rulener.language.files import Files
from rulener.language.ruleset import Functions

with needs_extra("lsp"):
    from lsprotocol import types
    from pygls.lsp.server import LanguageServer
    from pygls.uris import to_fs_path, uri_scheme

_TYPING_PAUSE = 0.15  # seconds
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "unused": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}
_KINDS = {
    "list": types.CompletionItemKind.Variable,
    "macro": types.CompletionItemKind.Function,
    "label": types.CompletionItemKind.Class,
    "test": types.CompletionItemKind.Constant,
    "keyword": types.CompletionItemKind.Keyword,
    "pack": types.CompletionItemKind.Module,
    "phase": types.CompletionItemKind.Module,
    "function": types.CompletionItemKind.Function,
    "part": types.CompletionItemKind.Variable,
    "field": types.CompletionItemKind.Field,
}


class Server(LanguageServer):
    """Files are checked in threads, so the editor is answered while a large list loads."""

    def __init__(self, given_labels: tuple[str, ...] = (), functions: Functions | None = None) -> None:
        # Whole texts, as pygls applies an edit to the wrong line after a character such as U+2028.
        super().__init__("rulener", _version(), types.TextDocumentSyncKind.Full)
        self.given = given_labels, functions
        self._open_files: dict[str, asyncio.Task[OpenFile]] = {}
        self._checking: asyncio.Task[None] | None = None
        self._latest = ""

    def changed(self, uri: str | None = None) -> None:
        """Any open file may depend on the one that changed, so all are checked again."""
        self._open_files, self._latest = {}, uri or self._latest
        if self._checking is None or self._checking.done():
            self._checking = asyncio.create_task(self._check_until_settled())

    async def open_file(self, uri: str) -> OpenFile:
        if uri not in self._open_files:
            documents = [*self.workspace.text_documents.values(), self.workspace.get_text_document(uri)]
            buffers = {self._path(document.uri): document.source for document in documents}
            work = asyncio.to_thread(OpenFile, self._path(uri), buffers, self._folders(), *self.given)
            self._open_files[uri] = asyncio.create_task(work)
        return await asyncio.shield(self._open_files[uri])  # a cancelled request must not cancel it for the others

    async def at(self, params: Any) -> tuple[OpenFile, int, int]:
        """The file, line and column of a request."""
        open_file = await self.open_file(params.text_document.uri)
        line = min(params.position.line, len(open_file.lines) - 1)
        position = types.Position(0, params.position.character)
        column = self.workspace.position_codec.position_from_client_units([open_file.lines[line]], position).character
        return open_file, line, column

    def range_of(self, place: Place) -> types.Range:
        def position(column: int) -> types.Position:
            return types.Position(place.line - 1, self.workspace.position_codec.client_num_units(place.source[:column]))

        return types.Range(position(place.column - 1), position(place.column - 1 + place.length))

    def publish(self, uri: str, problems: list[Diagnostic]) -> None:
        diagnostics = [
            types.Diagnostic(
                self.range_of(problem.place),
                problem.message,
                _SEVERITIES[problem.kind],
                source="rulener",
                tags=[types.DiagnosticTag.Unnecessary] if problem.kind == "unused" else None,
            )
            for problem in problems
        ]
        self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))

    async def _check_until_settled(self) -> None:
        """One check at a time, however fast the typing. A change replaces `_open_files`, so a check is stale."""
        checked = None
        while checked is not self._open_files:
            checked = self._open_files
            await asyncio.sleep(_TYPING_PAUSE)
            uris = [document.uri for document in self.workspace.text_documents.values()]  # its keys are unescaped
            for uri in sorted(uris, key=lambda uri: uri != self._latest):
                if checked is self._open_files:
                    problems = await self._problems(uri)
                    if checked is self._open_files:
                        self.publish(uri, problems)

    async def _problems(self, uri: str) -> list[Diagnostic]:
        try:
            open_file = await self.open_file(uri)
            return await asyncio.to_thread(lambda: [*open_file.errors_and_warnings(), *open_file.failing_examples()])
        except Exception as error:  # or the editor would go on showing old results, as if they held
            return [Diagnostic("error", f"rulener could not check this file: {error!r}", Place("", 1, 1))]

    def _folders(self) -> list[str]:
        uris = [folder.uri for folder in self.workspace.folders.values()] or [self.workspace.root_uri or ""]
        return [path for uri in uris if uri and (path := to_fs_path(uri))]

    def _path(self, uri: str) -> str:
        """A buffer that was never saved counts as a file in the workspace's folder."""
        if uri_scheme(uri) == "file" and (path := to_fs_path(uri)):
            return Files().locate(".", path)
        return Files().locate(next(iter(self._folders()), "."), uri.replace("/", "_"))


def _version() -> str:
    try:
        return version("rulener")
    except PackageNotFoundError:
        return "0"


def create_server(given_labels: tuple[str, ...] = (), functions: Functions | None = None) -> Server:
    server = Server(given_labels, functions)

    for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CHANGE, types.TEXT_DOCUMENT_DID_SAVE):
        server.feature(method)(lambda params: server.changed(params.text_document.uri))
    server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)(lambda params: server.changed())

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def close(params: types.DidCloseTextDocumentParams) -> None:
        server.publish(params.text_document.uri, [])
        server.changed()

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["@", "<", "."]))
    async def completion(params: types.CompletionParams) -> list[types.CompletionItem]:
        open_file, line, column = await server.at(params)
        start, suggestions = complete(open_file, line, column)
        typed = server.range_of(Place(open_file.path, line + 1, start + 1, open_file.lines[line], column - start))
        return [
            types.CompletionItem(text, kind=_KINDS[kind], detail=detail or kind, text_edit=types.TextEdit(typed, text))
            for text, kind, detail in suggestions
        ]

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location]:
        open_file, line, column = await server.at(params)
        return [
            types.Location(
                params.text_document.uri if place.file == open_file.path else Path(place.file).as_uri(),
                server.range_of(place),
            )
            for place in definitions(open_file, line, column)
        ]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> types.Hover | None:
        text = describe(*await server.at(params))
        return types.Hover(types.MarkupContent(types.MarkupKind.Markdown, text)) if text else None

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(LEGEND, []))
    def colours(params: types.SemanticTokensParams) -> types.SemanticTokens:
        text = server.workspace.get_text_document(params.text_document.uri).source
        return types.SemanticTokens(semantic_tokens(text, server.workspace.position_codec.client_num_units))

    return server
