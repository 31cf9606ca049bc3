import re

MARK = re.compile(r"\[([^\[\]]+)\]\(([A-Z_]+)\)")


def marked(text, entities):
    for entity in reversed(entities):
        text = f"{text[: entity.start]}[{entity.text}]({entity.label}){text[entity.end :]}"
    return text
