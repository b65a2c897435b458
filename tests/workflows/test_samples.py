import pytest

from slogdesk.errors import UserError
from slogdesk.project.project import Project
from slogdesk.records import Split, TypeKind
from slogdesk.workflows.samples import create_sample, list_samples


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    for sample in list_samples():
        create_sample(sample.name, folder / f"{sample.name}.slog")
    return {path.stem: path for path in folder.iterdir()}


@pytest.fixture(params=[sample.name for sample in list_samples()])
def sample(request, samples):
    with Project.open(samples[request.param]) as project:
        yield project


@pytest.fixture
def incidents(samples):
    with Project.open(samples["incidents"]) as project:
        return list(project.texts.each())


def test_every_description_says_that_the_sample_is_model_labelled_fiction():
    for sample in list_samples():
        assert "fiction" in sample.description
        assert "model-labelled" in sample.description


def test_a_sample_has_distinct_texts_and_both_splits_are_about_half_relevant(sample):
    texts = list(sample.texts.each())
    judged = [text for text in texts if text.relevant is not None]
    assert len({text.text for text in texts}) == len(texts)
    assert len(judged) >= 130
    assert 0.2 < sum(text.split is Split.TEST for text in judged) / len(judged) < 0.3
    for split in (Split.TRAIN, Split.TEST):
        labels = [text.relevant for text in judged if text.split is split]
        assert 0.45 < sum(labels) / len(labels) < 0.55


def test_only_relevant_texts_have_tags_and_each_tag_covers_its_wording(sample):
    for text in sample.texts.each():
        assert not set("[|]") & set(text.text), text.name
        assert bool(text.tags) == bool(text.relevant), text.name
        assert text.done == (text.relevant is not None), text.name
        assert [text.text[tag.start : tag.end] for tag in text.tags] == [tag.text for tag in text.tags]


def test_every_type_is_used_and_has_a_guideline(sample):
    tags = [tag for text in sample.texts.each() for tag in text.tags]
    for kind, used in ((TypeKind.ROLE, {tag.role for tag in tags}), (TypeKind.EVENT, {tag.event for tag in tags})):
        assert {known.name for known in sample.types.all(kind) if known.guideline} == used


def test_a_tag_takes_the_event_of_its_text_unless_it_names_another(incidents):
    [text] = [text for text in incidents if "attacked a toll station" in text.text]
    assert [(tag.text, tag.role, tag.event) for tag in text.tags] == [
        ("The Grey Lantern Brigade", "perpetrator", "attack"),
        ("a toll station", "target", "attack"),
        ("The gunmen", "perpetrator", "attack"),
        ("a cashier", "victim", "attack"),
        ("the booths", "target", "arson"),
    ]


def test_incidents_starts_with_texts_to_tag_and_has_unlabelled_ones_for_web_learning(incidents):
    to_tag = [text for text in incidents if text.split is Split.TRAIN and not text.done]
    assert to_tag == incidents[:8]
    assert sum(text.split is Split.UNLABELLED for text in incidents) >= 80


def test_a_new_sample_has_nothing_to_undo(sample):
    assert sample.history.undo() is None
    assert sample.texts.counts().total >= 130


def test_an_existing_file_is_never_overwritten(tmp_path):
    path = tmp_path / "mine.slog"
    path.write_text("weeks of work")
    with pytest.raises(UserError, match="already exists"):
        create_sample("incidents", path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["weeks of work"]


@pytest.mark.parametrize(
    ("name", "file", "message"),
    [("weather", "new.slog", "no sample 'weather'.*incidents"), ("incidents", "missing/new.slog", r"new\.slog")],
)
def test_a_failure_names_its_cause_and_leaves_nothing_behind(tmp_path, name, file, message):
    with pytest.raises(UserError, match=message):
        create_sample(name, tmp_path / file)
    assert list(tmp_path.iterdir()) == []


def test_the_samples_are_the_three_domains_with_incidents_first():
    assert [(sample.name, sample.title) for sample in list_samples()] == [
        ("incidents", "Incident reports"),
        ("joint-ventures", "Joint ventures"),
        ("microelectronics", "Microelectronics"),
    ]
