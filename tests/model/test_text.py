import base64
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ida_tui.model.errors import BadData, UsageError
from ida_tui.model.queries.query import KEYS, Query
from ida_tui.model.sse import EventStream
from ida_tui.model.text import jsontext
from ida_tui.model.text.cleaning import clean, clean_json, clean_pieces, mask_unfinished, remember_secret
from tests.model.building import seeded

JWT = "eyJhbGciOiJIUzI1NiJ9.eyJ1c2VyIjoiYSJ9.c2lnbmF0dXJl"


def test_no_control_sequence_survives():
    loaded = jsontext.load(json.dumps("a\x1b]52;c;aGk=\x1b\\b\x1b[2J\x9b31m\r\n\t\u202e").encode())
    assert loaded == "a␛]52;c;aGk=␛\\b␛[2J\ufffd31m\n\t\ufffd"


def test_half_a_surrogate_pair_costs_one_character():
    assert jsontext.load(r'["好\ud83d", "\ud83d\ude0a", "\\ud83d"]'.encode()) == ["好\ufffd", "😊", r"\ud83d"]


def test_nesting_has_a_limit_that_is_named():
    assert jsontext.load(b'{"token":' * 199 + b"1" + b"}" * 199)
    with pytest.raises(BadData, match="200 levels"):
        jsontext.load(b"[" * 100_000)


@pytest.mark.parametrize(
    "value",
    [
        "https://a.example/p?jwtToken=hunter&b=1",
        "https://a.example/p?next=%3FjwtToken%3Dhunter",
        "https://a.example/p?access_token=hunter",
        "client_secret=hunter2hunter2",
        'sent {"clientSecret": "hunter7Qx9a2Lm"}',
        f"next=token%3D{JWT}hunter",
        f"{JWT}hunter".replace(".", "%2E"),
        f"line\\n{JWT}hunter",
        "mysql://root:hunter@db:3306/dw",
        "mysql+pymysql://root:Ab@hunter@db:3306/dw",
        "postgres://root:a#hunter@db/dw",
        "https://a.example/p?access_key=hunter7Qx9a2Lm",
        "https://a.example/p?a=1&api_key=hunter",
        {"enabledMCPServers": [{"env": {"A": "hunter"}, "url": "https://a.example/s/hunter7Qx9a2Lm/sse"}]},
        {"content": json.dumps({"config": {"enabledMCPServers": [{"apiKey": "hunter"}]}})},
        "Authorization: Bearer hunter",
        f"see {JWT}hunter",
        {"headers": {"Authorization": "Basic hunter"}},
        {"mcp_servers": [{"url": "https://u:hunter@a.example/?k=hunter", "headers": {"X-A": "hunter"}}]},
    ],
)
def test_credentials_are_masked(value):
    assert "hunter" not in str(jsontext.load(json.dumps(value).encode()))


@pytest.mark.parametrize(
    "value",
    [
        "SELECT token, secret FROM a JOIN b ON a.access_token=b.access_token WHERE client_secret=NULL",
        "The bearer of bad news used 1200 tokens. Authorization: pending",
        "ON a.jwt_token=b.jwt_token",
        "WHERE url LIKE '%?password=%' OR url LIKE '%?access_token=%%' OR url LIKE '%?api_key=_%'",
        "http://a.example:8080?to=b@c.example",
        "df.agg({'access_token':'nunique'})[ok&access_token==1]",
        "api_key=config.openAiApiKeyV2  #secret=3",
        "bearer setup_success_rate_24h",
        "headers = {'Authorization': 'Bearer YOUR_TOKEN'}; get(f'{url}?access_token={token}&key=region')",
        "create_engine(f'mysql://{user}:{password}@db')",
        {"authorization": "approved", "access_token": "已过期", "api_key": "daily_orders_2024"},
        "销量[/] List<int> 成本$30 👨‍👩‍👧",
        {"nextPageToken": JWT, "tokens": 12, "key": "region"},
    ],
)
def test_ordinary_text_is_left_alone(value):
    assert jsontext.load(json.dumps(value).encode()) == value


def test_a_secret_in_use_is_masked_wherever_it_is_echoed():
    remember_secret("ab/cd+密钥12345=")
    assert jsontext.load(json.dumps(["bad ab/cd+密钥12345="]).replace("/", "\\/").encode()) == ["bad ***"]


def test_a_jwt_is_masked_inside_base64():
    assert clean(f"state={base64.b64encode(JWT.encode()).decode()} ok") == "state=*** ok"


@pytest.mark.parametrize("secret", ["own-9f8e7d6c5b4a3210", JWT + "Zk3x9Qw7Lp2m"])
def test_a_secret_is_masked_wherever_the_chunks_cut_it(secret):
    remember_secret(secret)
    for cut in range(1, len(secret)):
        pieces = [clean(piece) for piece in ("前", f"用 {secret[:cut]}", f"{secret[cut:]} 登录", "", "后")]
        cleaned = clean_pieces(pieces)
        assert len(cleaned) == 5
        assert "".join(cleaned) == "前用 *** 登录后"
    assert "".join(clean_pieces(list(f"a {secret} b {secret}"))) == "a *** b ***"


def test_chunks_without_a_secret_come_back_as_they_are():
    pieces = ["***", "Revenue*** was 10", "0 million"]
    assert clean_pieces(pieces) is pieces


def test_the_start_of_a_secret_is_not_shown_while_the_rest_is_on_its_way():
    remember_secret("own-9f8e7d6c5b4a3210")
    assert mask_unfinished("用 own-9f8e") == mask_unfinished(f"用 {JWT[:30]}") == "用 ***"
    assert mask_unfinished("our own-brand goods") == "our own-brand goods"


def test_numbers_keep_every_digit_through_storage():
    sent = b'{"a":12345678901234567.89,"b":[1200.50,1E5,-0.0,1e999],"c":123456789012345678901234567890}'
    value = jsontext.parse_own(jsontext.dump(jsontext.load(sent)))
    assert jsontext.dump(value) == sent
    assert "1200.50" in jsontext.pretty(value)
    assert (value["b"][0] + 1, str(value["b"][0]), type(value["c"])) == (1201.5, "1200.50", int)


_SUSPECTS = [
    "a://b:c@d",
    "?key=a1b2c3d4e5f6a7",
    "enabledMCPServers",
    JWT,
    "jwtToken=a",
    "Bearer 1234567890123456",
    "api-key",
    "x-token",
    "mcp_servers",
    "authorization",
]
_TEXT = st.sampled_from([*_SUSPECTS, "env", "a=b", "好"]) | st.text(
    st.characters(max_codepoint=0x2070), max_size=2
)


@seeded(400)
@given(st.recursive(_TEXT, lambda inner: st.dictionaries(_TEXT, inner, max_size=1), max_leaves=2), st.data())
def test_the_quick_look_never_skips_what_cleaning_would_change(value, data):
    document = json.dumps(value, ensure_ascii=data.draw(st.booleans()))
    if "\\" not in document and (escaped := data.draw(st.sampled_from("-_=ekT1"))):
        document = document.replace(escaped, f"\\u{ord(escaped):04X}")
    assert jsontext.load(document.encode()) == clean_json(value)


@pytest.mark.parametrize("piece", ["eyJ", "eyJabcdefg-", "bearer a", "access_token=", "\\u", "\\"])
def test_a_megabyte_of_near_misses_is_only_text(piece):
    text = piece * (300_000 // len(piece))
    assert jsontext.readable(clean(text)) == text


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_events_are_read_however_the_bytes_arrive(size):
    wire = ': hi\r\ndata: {"a":"好"}\r\n\r\nevent: x\ndata:{"b":\ndata: 2}\n\ndata: [DONE]\n\n'.encode()
    stream = EventStream()
    assert [e for at in range(0, len(wire), size) for e in stream.feed(wire[at : at + size])] == [
        {"a": "好"},
        {"b": 2},
    ]
    assert stream.done


def test_a_query_takes_what_a_chinese_keyboard_gives():
    query = Query.parse('销售\u3000TAG：周报 tag:"Q3 复盘" 12:30 Until:2026/8/1 mixed:是 销量[/]')
    assert query.words == ("销售", "12:30", "销量[/]")
    assert (query.values("tag"), query.flag("mixed")) == (["周报", "Q3 复盘"], True)
    assert query.until_ms == 1_785_600_000_000  # the end of that day


@pytest.mark.parametrize(
    "text",
    [
        "tag:",
        "status:odd",
        "since:soon",
        "until:2026-13-01",
        "qa:maybe",
        "app:x",
        "app:1 app:2",
        " ".join(map(str, range(400))),
    ],
)
def test_a_term_that_cannot_be_evaluated_is_an_error(text):
    with pytest.raises(UsageError):
        Query.parse(text)


_QUERY_PIECES = [
    *(f"{key}:" for key in KEYS),
    *'"“” ：:,销a1\ud800\x1b',
    "2h",
    "failed",
    "0001-01-02",
    "9999-12-30",
]


@seeded(600)
@given(st.lists(st.sampled_from(_QUERY_PIECES), max_size=7).map("".join))
def test_any_text_is_refused_or_survives_being_written_out(text):
    try:
        query = Query.parse(text)
    except UsageError:
        return
    assert Query.parse(str(query)) == query
    assert bool(query.start_date) == bool(query.value("start-date"))
