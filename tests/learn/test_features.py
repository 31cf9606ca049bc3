import pytest

import rulener
from rulener.learn.features import CaseCounts, affix_features, outline, rule_test, shape_features, word_feature

TEXT = "Zelkővár B2B 12,5 F-16 XIV McCoy iPod NATO de De straße O'Brien 東 한국 ½ / \\ \" ( @ # ex-premier X"


def word_features(form):
    return [word_feature(form), *affix_features(form), *shape_features(form)]


def test_every_word_feature_is_a_rule_test_that_holds_on_the_same_tokens():
    forms = TEXT.split()
    for feature in {feature for form in forms for feature in word_features(form)}:
        engine = rulener.compile(f"rule r: X({rule_test(feature)})")
        assert [e.text for e in engine.tag(TEXT)] == [f for f in forms if feature in word_features(f)], feature


def test_lists_and_tags_are_rule_tests():
    engine = rulener.compile(f'list l = ["a"] rule r: X({rule_test("list=l")} {rule_test("pos=PRP$")})')
    assert [e.text for e in engine.tag("a b a c", pos=[(2, 3, "PRP$")])] == ["a b"]


def test_corpus_statistics_are_no_rule_tests():
    with pytest.raises(ValueError, match="small=never"):
        rule_test("small=never")


def test_outline():
    assert [outline(form) for form in ("F-16", "McCoy", "東京", "één")] == ["X-9", "XxXx", "a", "x"]


def test_case_counts_tell_common_words_from_names():
    counts = CaseCounts()
    counts.add(rulener.compile("").analyse("Rain fell on Ghent. Then the rain left Ghent.", with_sentences=True))
    assert [counts.small_share(form) for form in ("Rain", "Ghent", "Then")] == [1, 0, None]
    assert counts.features("Ghent") == ["small=never", "inside=once"]
