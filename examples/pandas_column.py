"""Tag a column of a table, and count who is mentioned.

python examples/pandas_column.py
"""

import pandas as pd

import rulener


def mentions(texts: pd.Series, engine: rulener.Engine, workers: int = 1) -> pd.DataFrame:
    """A row for each entity, with the index of its text, so that it joins back to the table."""
    found = rulener.table(engine, texts.astype("string"), workers=workers).to_pandas()
    return found[["text", "label", "start", "end", "rule"]].set_index(texts.index[found["id"]])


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
