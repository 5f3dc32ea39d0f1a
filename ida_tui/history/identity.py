"""Whose history this is. A token's claims are only a guess, since two users' tokens can claim one name."""

from ida_tui.config.account import Account, proxy_not_honoured, same_user


class Identity:
    def __init__(self, account: Account | None) -> None:
        self.user = ""
        self.claim = ""
        self.confirmed = False  # the server has named the user for this credential, in this run or before
        self.asked = False  # in this run, whatever it said
        self._proxy_user = account.proxy_user if account else ""
        self._pasted = not (account and account.client_id)

    @property
    def guess(self) -> str:
        """Whose history it is if the server cannot be asked."""
        return self.claim if not self._proxy_user else self._proxy_user if self._vouched else ""

    @property
    def _vouched(self) -> bool:
        return bool(self._proxy_user and self.claim and same_user(self.claim, self._proxy_user))

    def signed_in(self, claim: str) -> None:
        self.claim = claim or self.claim
        if self._pasted and self._proxy_user and claim and not self._vouched:
            raise proxy_not_honoured(self._proxy_user, claim)
        if claim and self._vouched and not self._pasted:  # the service made this token for that very user
            self.user, self.confirmed = self._proxy_user, True

    def listed(self, owner: str, *, any_rows: bool) -> None:
        """`owner` is whom the rows of a session list name, if they all name one."""
        if self._vouched and not self._pasted:
            return
        if self._proxy_user and owner and not (self._vouched or same_user(owner, self._proxy_user)):
            raise proxy_not_honoured(self._proxy_user, owner)
        self.asked = True
        name = self.user if self.confirmed else self._proxy_user or self.claim
        if owner:
            self.user = name if name and same_user(name, owner) else owner
        elif not self.confirmed:
            self.user = self.guess
        self.confirmed = self.confirmed or (any_rows and bool(self.user))


class Colleague(Identity):
    """The team's list names them. Every run checks that their token is theirs before anything is stored."""

    def __init__(self, account: Account) -> None:
        super().__init__(account)
        self.user = account.proxy_user

    def signed_in(self, claim: str) -> None:
        self.claim = claim
        self.asked = self.asked or self._vouched

    def listed(self, owner: str, *, any_rows: bool) -> None:
        if owner and not (self._vouched or same_user(owner, self.user)):
            raise proxy_not_honoured(self.user, owner)
        self.asked = True
