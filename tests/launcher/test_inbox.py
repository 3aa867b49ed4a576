from protestwire.launcher.inbox import InboxWatch
from tests.support import write_lines


def test_news_is_reported_once_it_has_stopped_growing(tmp_path):
    watch = InboxWatch(tmp_path / "inbox")
    assert not watch.has_settled_news()
    for lines in (["one"], ["one", "two"]):
        write_lines(tmp_path / "inbox/a.csv", *lines)
        assert not watch.has_settled_news()
    assert [watch.has_settled_news() for _ in range(2)] == [True, False]
