import hashlib
import random

import pytest

from slogdesk.scoring.duplicates import CopyIndex, DuplicateIndex, duplicate_groups, fingerprint


def story(seed, length=200):
    chooser = random.Random(seed)
    return " ".join(f"word{chooser.randrange(2000)}" for _ in range(length))


def groups(*texts):
    return duplicate_groups([fingerprint(text) for text in texts]).tolist()


def test_a_fingerprint_never_changes_since_projects_store_it():
    sketch = fingerprint("Rebels bombed the embassy on Sunday.")

    assert (len(sketch), hashlib.sha256(sketch).hexdigest()[:16]) == (128, "005a833504e51d4d")


def test_case_punctuation_and_line_breaks_do_not_count():
    assert fingerprint("Rebels bombed the embassy, again.") == fingerprint("REBELS BOMBED\r\nTHE  EMBASSY -- AGAIN")


def test_a_lightly_edited_copy_shares_its_originals_group():
    edited = "Updated at noon. " + story(1).replace(story(1).split()[50], "changed") + " Read more."

    assert groups(story(1), story(2), edited, story(3), story(2)) == [0, 1, 0, 2, 1]


def test_texts_that_share_only_boilerplate_stay_apart():
    assert groups(*(story(seed) + " " + story("footer", 60) for seed in range(300))) == list(range(300))


def test_a_chain_of_edits_is_one_group():
    words = story(1, 500).split()
    versions = [" ".join(words[start : start + 200]) for start in range(0, 300, 15)]
    random.Random(0).shuffle(versions)

    assert set(groups(*versions)) == {0}


@pytest.mark.parametrize(
    ("texts", "expected"),
    [([], []), (["one"], [0]), (["", "?", "Yes", "No", "yes.", "", "\ud800"], [0, 1, 2, 3, 2, 0, 4])],
)
def test_few_and_tiny_texts_are_grouped(texts, expected):
    assert groups(*texts) == expected


def test_thousands_of_copies_make_one_group():
    assert duplicate_groups([fingerprint(story(1)), fingerprint(story(2))] * 5000).tolist() == [0, 1] * 5000


def test_the_index_knows_near_duplicates_of_what_was_added():
    index = DuplicateIndex([fingerprint(story(1))])
    assert fingerprint(story(1) + " The end.") in index
    assert fingerprint(story(2)) not in index

    index.add(fingerprint(story(2)))

    assert fingerprint("Breaking: " + story(2)) in index


def test_a_copy_is_found_inside_a_longer_page_and_as_an_excerpt():
    index = CopyIndex([story(1, 30), story(2, 1000), "Results"])

    assert f"{story(3, 900)} {story(1, 30).upper()} {story(4)}" in index
    assert story(2, 100) in index
    assert f"Results {story(5)} {story(2, 20)}" not in index
    assert story(1) not in CopyIndex([])
