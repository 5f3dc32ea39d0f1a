import pytest
from keyring.errors import KeyringLocked

from ida_tui.config.account_choice import choose_account
from ida_tui.config.address import Address, Place
from ida_tui.config.secrets import remove_secret
from ida_tui.config.settings import Profile, Settings
from ida_tui.model.errors import ConfigError, NotConfigured, StorageError, UsageError

SETTINGS = Settings(
    default_profile="work",
    profiles={
        "staging": Profile("staging.example", "id-s"),
        "work": Profile("work.example/bi", region="cn-beijing"),
    },
)
EXPORTED = {"IDA_DOMAIN": "env.example", "JWT_TOKEN": "env-token", "IDA_PROXY_USER": "lin"}


@pytest.mark.parametrize(
    ("text", "base"),
    [
        ("bi.example", "https://bi.example"),
        (" 'https://BI.example:443/bi/' ", "https://bi.example/bi"),
        ("console.volcengine.com", "https://console.volcengine.com/bi/datawind"),
        ("bi.example:8443/bi/dataAgent/llm/openApi/v2", "https://bi.example:8443/bi"),
        (
            "https://bi.example/bi/data-agent/pages/session?sessionId=1&jwtToken=abcdefgh",
            "https://bi.example/bi",
        ),
        (
            "https://console.volcengine.com/bi#/data-agent?appId=1",
            "https://console.volcengine.com/bi/datawind",
        ),
        (
            "console.volcengine.com/api/abi/bi/datawind/data-agent/pages",
            "https://console.volcengine.com/bi/datawind",
        ),
        ("bi.example/api/abi/bi/datawind/data-agent/pages", "https://bi.example/bi/datawind"),
        ("http://[::1]:8000", "http://[::1]:8000"),
    ],
)
def test_addresses(text, base):
    assert Address.parse(text).base == base


@pytest.mark.parametrize("text", ["", "ftp://a", "https://me:hunter2@a", "a:port", "two words"])
def test_a_bad_address_is_not_quoted_back(text):
    with pytest.raises(ConfigError) as refusal:
        Address.parse(text)
    assert "hunter2" not in str(refusal.value)


def test_places():
    assert Place.parse("１２／３４")[:2] == ("12", "34")
    assert Place.parse("https://a.example/x#/s?sessionId=5")[:2] == ("5", "")
    with pytest.raises(UsageError):
        Place.parse("https://a.example/x")


def test_the_profile_then_the_environment_then_the_default():
    assert choose_account(SETTINGS, EXPORTED, "staging").host == "staging.example"
    assert choose_account(SETTINGS, EXPORTED).host == "env.example"
    assert choose_account(SETTINGS, {}).host == "work.example"
    with pytest.raises(NotConfigured):
        choose_account(Settings(), {"JWT_TOKEN": "env-token"})
    with pytest.raises(ConfigError, match="staging, work"):
        choose_account(SETTINGS, {}, "other")


def test_an_account_is_never_mixed():
    work = choose_account(SETTINGS, EXPORTED, "work")
    assert (work.secret, work.proxy_user) == ("", "")
    secret = {"IDA_CLIENT_SECRET": "the-secret"}
    assert choose_account(SETTINGS, secret, "staging").secret == "the-secret"
    assert choose_account(SETTINGS, secret | {"IDA_CLIENT_ID": "another"}, "staging").secret == ""


def test_a_link_selects_its_profile_or_is_refused():
    assert choose_account(SETTINGS, EXPORTED, link=Address.parse("staging.example")).profile == "staging"
    for link in ("other.example", "work.example/x?region=cn-shanghai"):
        with pytest.raises(ConfigError):
            choose_account(SETTINGS, EXPORTED, link=Address.parse(link))


def test_a_locked_keyring_is_not_taken_for_an_empty_one(monkeypatch):
    def locked(*_entry):
        raise KeyringLocked

    assert remove_secret("work", "https://a.example") is False  # there is no keyring at all
    monkeypatch.setattr("keyring.get_password", locked)
    with pytest.raises(StorageError, match="Unlock it"):
        remove_secret("work", "https://a.example")
