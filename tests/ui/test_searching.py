"""The Search screen: its own sync, its rows and its preview."""

import pytest

from ida_tui.demo import session, task
from tests.ui.driver import browsing

QUESTION = "华东退款为什么上升"


@pytest.fixture
def server(serve):
    deep = "\n\n".join([*(f"第{n}段" for n in range(80)), "深处提到退款", "随后一段"])
    return serve(
        [
            session(1, "旧会话", [task(1, "另一问", report=deep, created_ms=1_700_000_000_000)]),
            session(2, QUESTION, [task(2, QUESTION, report="因为尺码不合")]),
        ]
    )


@pytest.mark.parametrize("size", [(80, 24), (160, 45)])
async def test_a_row_says_each_thing_once_and_the_preview_shows_the_hit(server, connect, size):
    async with browsing(connect(server), size=size) as ui:
        await ui.press("2", *"退款")
        await ui.sees("all 2 sessions", "另一问", "旧会话", "2023-11-15")
        await ui.press("enter", "home")
        await ui.sees("因为尺码不合")
        assert ui.text.count(QUESTION) == 1
        await ui.press("j")
        await ui.until(lambda: "深处提到退款" in ui.screen.preview.visible_text())
        await ui.press("x", "y")
        await ui.sees("is hidden", "因为尺码不合")
        assert "深处" not in ui.text


async def test_a_sync_that_failed_is_not_begun_again_by_searching(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.sees("因为尺码不合")
        await ui.rest()
        server.fail("sessionList", 403, times=1000)
        await ui.press("2", "没")
        await ui.sees("No synced task contains this", "Enter, then S syncs the rest")
        await ui.rest()
        tried = len(server.calls("sessionList"))
        await ui.press("有", "enter", "1", "2")
        await ui.rest()
        assert len(server.calls("sessionList")) == tried


async def test_a_search_shows_its_sync_and_respects_a_stop(server, connect):
    async with browsing(connect(server)) as ui:
        await ui.sees("因为尺码不合")
        await ui.rest()
        slow = server.hold("sessionList")
        await ui.press("2", "没")
        await ui.sees("syncing", "Nothing so far")
        await ui.press("enter", "S", "/", "有")
        await ui.sees("No synced task contains this")
        await ui.rest()
        assert not ui.app.state.syncing.running
        slow.release()


async def test_offline_a_search_asks_nothing(server, connect):
    async with browsing(connect(server, offline=True)) as ui:
        await ui.press("2", "退")
        await ui.sees("sync while online for the rest")
        await ui.rest()
        assert not ui.app._notifications
    assert not server.calls("sessionList")
