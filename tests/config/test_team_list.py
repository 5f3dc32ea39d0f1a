import pytest

from ida_tui.config.team_list import read_team_file
from ida_tui.model.errors import ConfigError


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "team").write_bytes(text.encode(encoding))
        return read_team_file(str(tmp_path / "team"))

    return read


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
@pytest.mark.parametrize(
    "text",
    [
        "finance\nops.east\n",
        "# 团队\r\n finance \r\n\r\nops.east  # 华东\r\nFinance",
        "finance，ops.east",
        "finance、ops.east、\n",
        "- finance\n- ops.east",
        '"Finance, Head Office" <finance>; 华东 <ops.east>',
        "用户名\nｆｉｎａｎｃｅ\nops.east\u200b",
        "Team list,,\n,,\nName,User name,Email\n财务,finance,f@corp.example\n华东,ops.east,o@corp.example\n,,",
        'sep=;\n部门;账号\n"财务; 总部";finance\n华东;ops.east',
        "#\tuser\n1\tfinance\n2\tops.east",
    ],
)
def test_lists_as_people_save_them(read, text, encoding):
    assert read(text, encoding) == ("finance", "ops.east")


def test_a_user_whose_name_is_a_heading_is_kept(read):
    assert read("finance\naccount\ngrowth") == ("finance", "account", "growth")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("finance,财务\ngrowth,增长", "several columns"),
        ("finance\nHead Office", "Line 2"),
        ("user\n", "names no user"),
        ("姓名,username,部门\n", "names no user"),
        ("PK\x03\x04", "workbook"),
        ("\n".join(f"user{n}" for n in range(501)), "at most 500"),
    ],
)
def test_what_is_unclear_is_refused(read, text, cause):
    with pytest.raises(ConfigError, match=cause):
        read(text)
