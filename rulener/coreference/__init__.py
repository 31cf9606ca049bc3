"""Which names stand for the same person, body or place: within a document, and across a collection."""
