"""What a file's suffix says of its format, so that no command writes one format under the name of another."""

import os

from rulener.errors import RulenerError

SUFFIXES = {
    "CSV": (".csv",),
    "TSV": (".tsv", ".tab"),
    "JSON": (".json",),
    "JSON Lines": (".jsonl", ".ndjson"),
    "HTML": (".html", ".htm", ".xhtml"),
    "CoNLL": (".conll", ".conllu", ".conllup", ".iob", ".iob2", ".bio"),
    "DocBin": (".spacy",),
    "Parquet": (".parquet", ".pq"),
    "rules": (".rules",),
    "model": (".model",),
    "another format": (
        *(".xlsx", ".xlsm", ".xls", ".xlsb", ".ods", ".docx", ".doc", ".odt", ".rtf", ".pptx", ".pdf", ".xml", ".ann"),
        *(".eml", ".mbox", ".msg", ".yaml", ".yml", ".toml", ".feather", ".arrow", ".avro", ".orc", ".pkl", ".pickle"),
        *(".db", ".sqlite", ".duckdb", ".zip", ".tar", ".bz2", ".xz", ".zst", ".7z", ".png", ".jpg", ".svg", ".py"),
    ),
}


def format_named_by(path: str) -> str | None:
    """None for a suffix such as `.txt`, under which any text may stand."""
    suffix = os.path.splitext(path.lower().removesuffix(".gz"))[1]
    return next((name for name, suffixes in SUFFIXES.items() if suffix in suffixes), None)


def check_suffix(path: str | None, *formats: str) -> None:
    """Refuses a name that belongs to none of these formats."""
    if path and format_named_by(path) not in (None, *formats):
        *others, last = [SUFFIXES[name][0] for name in formats] or [".txt"]
        endings = f"{', '.join(others)} or {last}" if others else last
        raise RulenerError(f"cannot write {path}: its suffix is that of another format; use {endings}")
