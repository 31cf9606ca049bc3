from rulener.corpus import Document
from rulener.learn.holdout import dictionary, folds, passages, score
from tests.learn.town_news import documents, marked_news


def named(corpus):
    return sorted((one.text[start:end], label) for one in corpus for start, end, label in one.entities)


def test_one_long_document_is_shared_out_with_all_its_names():
    corpus = documents([" ".join(marked_news())])
    parts = folds(corpus)
    assert named(one for part in parts for one in part) == named(corpus)
    sizes = [sum(len(one.text) for one in part) for part in parts]
    assert max(sizes) < 1.5 * min(sizes)
    assert all(one.text.rstrip().endswith(".") for part in parts for one in part)


def test_passages_keep_their_words_and_parts_of_speech():
    words = [f"w{n:03}" for n in range(100)]
    spans = [(5 * n, 5 * n + 4) for n in range(100)]
    cut = passages([Document(1, " ".join(words), None, [spans], [[word.upper() for word in words]])], 100)
    assert len(cut) > 5
    assert [word for one in cut for word in one.words()[0]] == words
    assert [tag.lower() for one in cut for tag in one.pos[0]] == words


def test_a_repeat_is_never_on_both_sides():
    *others, held_out = folds(documents(marked_news(30) * 2))
    train = [one for fold in others for one in fold]
    assert len(train) + len(held_out) == 30
    assert 4 <= len(held_out) <= 8
    assert not {one.text for one in train} & {one.text for one in held_out}


def test_the_dictionary_takes_the_longest_name_and_its_commonest_label():
    find = dictionary(documents(["[Bo](PER), [Bo](PER), [Bo](LOC) and [Bo  Bay](LOC)"]))
    counts = score(find, documents(["[Bo](PER) sailed to [Bo Bay](LOC) with [Al](PER)."])).overall
    assert (counts.correct, counts.found, counts.gold) == (2, 2, 3)


def test_a_dictionary_of_no_names_or_odd_ones_is_no_error():
    odd = Document(1, "\u200b " + "- " * 100 + "x" * 2000, [(0, 1, "A"), (1, 2, "A"), (2, 201, "A"), (202, 2202, "A")])
    assert dictionary([])(odd) == []
    assert set(dictionary([odd])(odd)) <= set(odd.entities)
