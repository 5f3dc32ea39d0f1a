import os

import pytest

from ida_tui.model.errors import SignInError
from tests.history.doing import found, on_disk, ref, session_ids, several, synced, with_secret, with_token


async def test_a_cache_is_found_by_its_own_user_alone(serve, connect):
    server = serve(several(1))
    await synced(connect(server))

    async def seen_with(token, place=server):
        return await found(connect(place, with_token(place, token), offline=True))

    assert await seen_with(server.issue_token()) == [1000]
    assert await seen_with(server.issue_token("other")) == []
    assert await seen_with(server.token, serve()) == []
    opaque = server.issue_token(opaque=True)
    assert await seen_with(opaque) == []
    await session_ids(connect(server, with_token(server, opaque)))
    assert await seen_with(opaque) == [1000]


@pytest.mark.parametrize("opaque", [False, True])
async def test_a_client_id_finds_its_cache_before_any_request(serve, connect, opaque):
    server = serve(several(1), opaque_tokens=opaque)
    await synced(connect(server, with_secret(server, proxy_user="ann")))
    assert await found(connect(server, with_secret(server, proxy_user="ann"), offline=True)) == [1000]
    assert await found(connect(server, with_secret(server, proxy_user="bob"), offline=True)) == []
    assert await found(connect(server, with_secret(server), offline=True)) == []


async def test_a_proxy_user_that_is_not_honoured_is_an_error(serve, connect):
    server = serve(several(1), honour_proxy_user=False)
    pasted = (
        with_token(server, server.issue_token(opaque=opaque), proxy_user="ann") for opaque in (False, True)
    )
    for account in (with_secret(server, proxy_user="ann"), *pasted):
        history = connect(server, account)
        for read in (session_ids, lambda history: history.tasks.get("1")):
            with pytest.raises(SignInError, match="did not honour"):
                await read(history)


async def test_files_are_private_and_hold_no_credential(serve, connect, folders):
    server = serve(several(1))
    history = connect(server, with_secret(server))
    await synced(history)
    await history.notes.add(await history.tasks.get("1"), "备注")
    paths = [path for folder in (folders.cache, folders.data) for path in (folder, *folder.rglob("*"))]
    assert os.name == "nt" or {path.stat().st_mode & 0o077 for path in paths} == {0}
    token = server.requests[-1].headers["authorization"].split()[1]
    assert not any(secret.encode() in on_disk(folders) for secret in (token, server.client_secret))


async def test_no_cache_writes_nothing(serve, connect, folders):
    history = connect(serve(several(1)), no_cache=True)
    await session_ids(history)
    await history.traces.get(ref(1, 1000))
    await history.close()
    assert on_disk(folders) == b""
