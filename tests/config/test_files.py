import os

import pytest
from hypothesis import given, settings, strategies

from ida_tui.config.folders import write_atomically
from ida_tui.config.settings import Profile, Settings, load_settings, save_profile, save_theme, settings_path
from ida_tui.config.textfile import decode
from ida_tui.model.errors import ConfigError

TOML = '# 我的配置，请勿删除\nstalled_minutes = 5\n[keys]\nhide = "d"\n[profiles."生产"]\naddress = " bi.example "\napp_id = 7\n'


def write(folders, content):
    folders.config.mkdir(parents=True)
    settings_path(folders).write_bytes(content)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(strategies.text('销售饕餮龘é😊，–a{"1 ｱЖ│▁\n', min_size=1))
def test_valid_utf8_is_never_misread(text):
    assert decode(text.encode()) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_settings_as_editors_save_them(folders, encoding, newline):
    write(folders, TOML.replace("\n", newline).encode(encoding))
    expected = Settings(
        stalled_minutes=5, keys={"hide": "d"}, profiles={"生产": Profile("bi.example", app_id="7")}
    )
    assert load_settings(folders) == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("theme = dark", "line 1"),
        ("version = 2", "later ida-tui"),
        ("stalled_minutes = 0", "stalled_minutes: it must be above 0"),
        ("[profiles.a]\nregion = 'x'", "profiles.a.address: it is missing"),
        ("[profiles.a]\naddress = 'x'\nsecret = 'hunter2'", "profiles.a.secret: there is no such setting"),
    ],
)
def test_a_bad_file_is_named_with_the_place(folders, text, said):
    write(folders, text.encode())
    with pytest.raises(ConfigError) as refusal:
        load_settings(folders)
    assert said in str(refusal.value)
    assert "config.toml" in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


def test_saving_keeps_comments_and_every_field(folders):
    write(folders, TOML.encode())
    profile = Profile(*"x" * len(Profile._fields))._replace(allow_http=True, team=("a", "b"))
    save_profile(folders, "a.b/c", profile)
    save_theme(folders, "nord")
    saved = load_settings(folders)
    assert (saved.profiles["a.b/c"], saved.default_profile, saved.theme) == (profile, "生产", "nord")
    assert "# 我的配置" in settings_path(folders).read_text("utf-8")
    assert os.name == "nt" or settings_path(folders).stat().st_mode & 0o077 == 0


def test_a_refused_write_leaves_nothing_behind(tmp_path):
    write_atomically(tmp_path / "a", b"first")
    with pytest.raises(FileExistsError):
        write_atomically(tmp_path / "a", b"second", overwrite=False)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"first"]
