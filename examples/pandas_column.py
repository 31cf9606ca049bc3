"""Tag a column of a table, and count who is mentioned.

python examples/pandas_column.py
"""

import pandas as pd

import rulener

COLUMNS = ["text", "label", "start", "end", "rule"]


def mentions(texts: pd.Series, engine: rulener.Engine, workers: int = 1) -> pd.DataFrame:
    """A row for each entity, with the index of its text, so that it joins back to the table."""
    results = list(engine.tag_many(texts.astype("string").fillna(""), workers=workers))
    rows = [[getattr(entity, column) for column in COLUMNS] for entities in results for entity in entities]
    return pd.DataFrame(rows, columns=COLUMNS, index=texts.index.repeat(list(map(len, results))))


if __name__ == "__main__":
    news = pd.DataFrame(
        {
            "day": ["Monday", "Tuesday", "Wednesday"],
            "body": ["Ms Maria Jones opened a shop in London.", None, "Ms Maria Jones left London for Paris."],
        }
    )
    found = mentions(news["body"], rulener.load("en"))
    print(news[["day"]].join(found, how="inner"), end="\n\n")
    print(found.value_counts(["label", "text"]))
