"""A web service.

pip install fastapi uvicorn
uvicorn examples.service:app
curl localhost:8000/tag --json '{"text": "Ms Maria Jones lives in London."}'
"""

import json
import os

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field

import rulener

MOST_CHARACTERS = 1_000_000

engine = rulener.load(os.environ.get("RULES", "en"))  # once: all of FastAPI's threads share it
app = FastAPI(title="rulener")


class Document(BaseModel):
    text: str = Field(max_length=MOST_CHARACTERS)


@app.post("/tag")
def tag(document: Document) -> dict[str, object]:
    """The entities and facts in a text. Offsets count code points."""
    found = engine.tag(document.text)
    return {"entities": [entity.to_dict() for entity in found], "facts": [fact.to_dict() for fact in found.facts]}


@app.exception_handler(RequestValidationError)
def refuse(request: Request, error: RequestValidationError) -> Response:
    """Unlike the default answer, this one does not send the refused text back."""
    problems = [{"loc": problem["loc"], "msg": problem["msg"]} for problem in error.errors()]
    return Response(json.dumps({"detail": problems}), 422, media_type="application/json")
