"""Label raw text with a transformer, for `rulener induce` to learn rules from.

pip install torch transformers
python examples/teacher.py articles/ > taught.jsonl
"""

import json
import sys
import time

from transformers import pipeline

from rulener.corpus import Corpus, ReadOptions

teacher = pipeline("ner", model="dslim/bert-base-NER", aggregation_strategy="first", stride=64)
words, start = 0, time.process_time()
for document in Corpus(sys.argv[1:], ReadOptions(gold=False)):
    print(json.dumps({"id": document.id, "text": document.text, "entities": teacher(document.text)}, default=float))
    words += len(document.text.split())
print(f"{words:,} words, {words / (time.process_time() - start):,.0f} a second of CPU time", file=sys.stderr)
