"""Tasks with predictions, to import into Label Studio. Its exports are read as records."""

from collections.abc import Iterable
from typing import Any, TextIO

from rulener.corpus.writers import Tagged, to_json
from rulener.entity import Entity


def write_label_studio(tagged: Iterable[Tagged], stream: TextIO) -> None:
    stream.write("[")
    for number, (document, entities) in enumerate(tagged):
        prediction = {"model_version": "rulener", "result": [*map(_region, entities)]}
        task = {"data": {"id": document.id, "text": document.text}, "predictions": [prediction]}
        stream.write(f"{',' if number else ''}\n{to_json(task)}")
    stream.write("\n]\n")


def _region(entity: Entity) -> dict[str, Any]:
    """`label` and `text` are the names in Label Studio's own template for named entities."""
    value = {"start": entity.start, "end": entity.end, "text": entity.text, "labels": [entity.label]}
    region = {"id": f"e{entity.start}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}
    score = {} if entity.confidence is None else {"score": entity.confidence}
    return region | score | {"meta": {"text": [entity.rule]}}
