"""Issues and checks tokens."""

import os
import time
from base64 import urlsafe_b64encode

from ida_tui.demo.events import Json
from ida_tui.demo.faults import Refusal, invalid
from ida_tui.demo.switches import Switches
from ida_tui.demo.transport import encode

USER = "demo"
TEAM = (USER, "finance", "growth", "ops.east", "ops.south", "supply-chain")
CLIENT_ID = "demo-client"
USUAL_SECONDS = 3600
LONGEST_SECONDS = 259_200


class Tokens:
    def __init__(self) -> None:
        self.client_secret = os.urandom(16).hex()
        self._issued: dict[str, tuple[str, int]] = {}

    def issue(self, user: str, opaque: bool, seconds: int, claimed: str = "") -> str:
        expiry = int(time.time()) + seconds
        claims = {"username": claimed or user, "client_id": CLIENT_ID, "exp": expiry}
        pieces = [] if opaque else [encode({"alg": "HS256", "typ": "JWT"}), encode(claims)]
        token = ".".join(urlsafe_b64encode(each).decode().rstrip("=") for each in [*pieces, os.urandom(32)])
        self._issued[token] = user, expiry
        return token

    def expire_all(self) -> None:
        self._issued = {token: (user, 0) for token, (user, _) in self._issued.items()}

    def user_of(self, authorization: str) -> str:
        scheme, _, token = authorization.partition(" ")
        if scheme != "Bearer" or token not in self._issued:
            raise Refusal(401, "tokenError", "令牌无效")
        user, expiry = self._issued[token]
        if expiry <= time.time():
            raise Refusal(401, "tokenExpired", "令牌已过期")
        return user

    def exchange(self, params: Json, switches: Switches) -> Json:
        """The token call."""
        given = params.get("metadata")
        if not isinstance(given, dict):
            raise invalid("metadata")
        if (given.get("clientId"), given.get("clientSecret")) != (CLIENT_ID, self.client_secret):
            raise Refusal(401, "passwordNotMatch", "客户端 ID 与密钥不匹配")
        seconds = given.get("expire", USUAL_SECONDS)
        if not isinstance(seconds, int) or seconds > LONGEST_SECONDS:
            raise invalid("expire")
        user = (switches.honour_proxy_user and given.get("proxyUser")) or USER
        if switches.team and user not in (USER, *switches.team):
            raise Refusal(401, "passwordNotMatch", "代理用户不存在")
        token = self.issue(user, switches.opaque_tokens, seconds)
        return {"code": "aeolus/ok", "data": {"jwtToken": token, "proxyUser": user}}
