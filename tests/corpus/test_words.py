from rulener.corpus import Span
from rulener.text.words import iob2_tags, running_text


def test_closing_punctuation_is_attached_and_sentences_are_set_apart():
    sentences = [["Ja", ",", "(", "Gent", ")", "..."], [], [".", "Nee", "!"]]
    text, spans = running_text(sentences)
    assert text == "Ja, ( Gent)...\n\n. Nee!"
    assert [[text[start:end] for start, end in words] for words in spans] == sentences


def test_neighbouring_entities_stay_apart():
    _, spans = running_text([["Den", "Haag", "Gent", "ja"]])
    assert iob2_tags(spans, [Span(0, 8, "LOC"), Span(9, 13, "LOC")]) == [["B-LOC", "I-LOC", "B-LOC", "O"]]


def test_a_word_that_is_covered_in_part_takes_its_first_entity():
    _, spans = running_text([["VEV-baas", "Gent-Den", "Haag"]])
    entities = [Span(0, 3, "ORG"), Span(9, 13, "LOC"), Span(14, 22, "MISC")]
    assert iob2_tags(spans, entities) == [["B-ORG", "B-LOC", "B-MISC"]]


def test_no_sentence_starts_inside_an_entity():
    _, spans = running_text([["Den"], ["Haag"]])
    assert iob2_tags(spans, [Span(0, 9, "LOC")]) == [["B-LOC"], ["B-LOC"]]
