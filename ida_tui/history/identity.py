"""Whose history this is. A token's claims say so; failing those, the session list does."""

from ida_tui.config.account import Account, proxy_not_honoured, same_user


class Identity:
    def __init__(self, account: Account | None) -> None:
        self.user = ""
        self.needs_listing = False
        self._proxy_user = account.proxy_user if account else ""
        self._pasted = not (account and account.client_id)
        self._claimed: str | None = None

    def recall(self, user: str) -> None:
        self.user = user

    def signed_in(self, claimed: str) -> bool:
        """True if this changes who the user is."""
        if claimed == self._claimed:
            return False
        if self._proxy_user and claimed and not same_user(claimed, self._proxy_user):
            if self._pasted:
                raise proxy_not_honoured(self._proxy_user, claimed)
            self._claimed, self.needs_listing = claimed, True  # the claim may name the client's owner
            return False
        self._claimed = claimed
        self.needs_listing = not claimed and not (self.user and self._pasted)
        return bool(claimed) and self._become(self._proxy_user or claimed)

    def listed(self, owner: str) -> bool:
        """True if this changes who the user is."""
        if not self.needs_listing:
            return False
        if self._proxy_user and owner and not same_user(owner, self._proxy_user):
            raise proxy_not_honoured(self._proxy_user, owner)
        self.needs_listing = False
        return bool(owner) and self._become(self._proxy_user or owner)

    def _become(self, user: str) -> bool:
        changed, self.user = user != self.user, user
        return changed
