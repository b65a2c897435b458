import pytest
from PySide6.QtCore import Qt

from slogdesk.project import text_edits
from slogdesk.records import Split
from tests.gui.driving import cells, click, click_row, pick, selected, tags, type_in

TEXTS = (
    "Rebels bombed [the embassy|target|bombing].",
    "The French embassy was closed.",
    "Prices rose.",
    "A car bomb hit the embassy and an old embassy car.",
)


def listed(view):
    return view.texts.table.rows.ids.tolist()


@pytest.mark.parametrize(
    ("name", "caption", "ids"),
    [
        ("state", "Tagged", [1]),
        ("state", "To do", [1, 2, 4]),
        ("split", "Test", [2]),
        ("relevance", "Irrelevant", [3]),
        ("type", "target", [1]),
        ("type", "bombing", [1]),
    ],
)
def test_a_filter_lists_its_texts_and_opens_the_first(tag_view, project, session, settle, name, caption, ids):
    view = tag_view(*TEXTS, parsed=False)
    text_edits.set_done(project, [3])
    text_edits.set_relevant(project, [3], False)
    text_edits.move_texts(project, [2], Split.TEST)
    settle(session)
    pick(view.texts.filters[name], caption)
    settle(session)
    assert (listed(view), view.text_id) == (ids, ids[0])


def test_a_text_that_leaves_the_filter_stays_open_and_enter_skips_none(tag_view, session, settle, press):
    view = tag_view(*TEXTS, parsed=False)
    pick(view.texts.filters["state"], "Untagged")
    settle(session)
    press("Right", "1")
    settle(session)
    assert (listed(view), view.text_id) == ([3, 4], 2)
    press("Return")
    assert view.text_id == 3


def test_search_hits_are_tagged_at_once_in_one_undo_step(tag_view, project, session, settle, press):
    view = tag_view(*TEXTS)
    view.find_text()
    type_in("embassy")
    settle(session)
    assert listed(view) == [1, 2, 4]
    assert cells(view.lists.hits.table)[1] == ["text-2", "[The French embassy] was closed.", ""]
    press("Return", "Down", "Shift+Down")
    assert (view.text_id, selected(view.canvas)) == (4, "the embassy")
    press("3")
    settle(session)
    assert [row[2] for row in cells(view.lists.hits.table)] == ["target", "target", "target", ""]
    assert tags(project, 2) == [("The French embassy", "target", "bombing")]
    assert project.history.undo() == "Tag 2 phrases as target"


def test_hits_can_be_just_the_words_searched_for(tag_view, session, settle):
    view = tag_view(*TEXTS)
    view.find_text()
    type_in("french")
    click(view, "Whole noun phrases")
    settle(session)
    assert cells(view.lists.hits.table)[0][1] == "The [French] embassy was closed."


def test_selected_texts_are_judged_moved_and_removed(tag_view, project, session, settle, press):
    view = tag_view(*TEXTS, parsed=False)
    click_row(view.texts.table, 1)
    click_row(view.texts.table, 2, Qt.KeyboardModifier.ShiftModifier)
    press("N")
    next(action for action in view.texts.menu.actions() if action.text() == "Move to test").trigger()
    assert [(text.relevant, text.split) for text in project.texts.each([2, 3])] == [(False, Split.TEST)] * 2
    press("Delete")
    settle(session)
    assert (listed(view), view.text_id) == ([1, 4], 4)


def test_an_arrow_in_the_list_goes_into_the_text(tag_view, press):
    view = tag_view(*TEXTS)
    click_row(view.texts.table, 2)
    press("Right")
    assert (selected(view.canvas), view.canvas.hasFocus()) == ("Prices", True)
