"""`check lsp`: a language server that shows the diagnostics of documents and scripts in an editor."""
