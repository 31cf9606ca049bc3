"""Rules in an editor: a language server, and a lexer for highlighting."""
