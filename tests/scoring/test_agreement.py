import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from slogdesk.records import Tag
from slogdesk.scoring.agreement import Kappa, SpanAgreement, cohens_kappa, span_agreement


def test_kappa_matches_a_worked_example():
    # They agree on 35 of 50. By chance they would on .5 × .6 + .5 × .4 = .5, so kappa is (.7 − .5) / (1 − .5).
    pairs = [(True, True)] * 20 + [(True, False)] * 5 + [(False, True)] * 10 + [(False, False)] * 15

    assert cohens_kappa(pairs) == Kappa(50, 35, 0.4)


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.lists(st.tuples(st.booleans(), st.booleans())))
def test_kappa_matches_scikit_learn(pairs):
    assume(len({answer for pair in pairs for answer in pair}) == 2)

    assert cohens_kappa(pairs).kappa == pytest.approx(cohen_kappa_score(*zip(*pairs, strict=True)))


def test_kappa_is_undefined_without_any_variety():
    assert (cohens_kappa([]), cohens_kappa([(True, True)] * 3)) == (Kappa(0, 0, None), Kappa(3, 3, None))


def test_span_f_pairs_each_tag_once_within_its_text_and_role():
    first = [Tag("victim", 0, 5), Tag("victim", 10, 30), Tag("target", 40, 45), Tag("victim", text="not found")]
    second = [Tag("Victim", 0, 5, event="murder"), Tag("Victim", 10, 15), Tag("Victim", 20, 30)]

    assert span_agreement([(first, second), ([], [Tag("target", 40, 45)])]) == [
        SpanAgreement("target", 1, 1, 0, 0),
        SpanAgreement("victim", 2, 3, 0.4, 0.8),
    ]
