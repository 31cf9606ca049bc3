"""Redact the texts on standard input with Presidio, in an environment of its own. Prints its spans and CPU time."""

import gc
import json
import sys
import time

import tldextract
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import NlpEngineProvider
from presidio_anonymizer import AnonymizerEngine

tldextract.extract = tldextract.TLDExtract(suffix_list_urls=(), cache_dir=None)  # it would download a list
setup = {"nlp_engine_name": "spacy", "models": [{"lang_code": "en", "model_name": "en_core_web_sm"}]}
analyzer = AnalyzerEngine(nlp_engine=NlpEngineProvider(nlp_configuration=setup).create_engine())
anonymizer = AnonymizerEngine()


def spans(text: str) -> list[tuple[int, int]]:
    found = analyzer.analyze(text, language="en")
    anonymizer.anonymize(text, found)
    return [(one.start, one.end) for one in found]


timed = json.load(sys.stdin)
spans("Ada Brandt is on 020 7946 0958.")  # It loads its recognisers at the first call.
gc.collect()
start = time.process_time()
results = list(map(spans, timed))
json.dump([results, time.process_time() - start], sys.stdout)
