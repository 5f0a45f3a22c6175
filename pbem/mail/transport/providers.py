"""The mail providers that `pbem login` knows, by the domains of their addresses. These are their published settings."""

from msgspec import Struct

from pbem.errors import PbemError


class Provider(Struct, frozen=True):
    name: str
    domains: tuple[str, ...]
    imap: str
    smtp: str
    password: str
    """Where its user finds the password that mail programs need."""


PROVIDERS = (
    Provider(
        "Gmail",
        ("gmail.com", "googlemail.com"),
        "imap.gmail.com",
        "smtp.gmail.com",
        "Turn on 2-Step Verification, and make an app password at https://myaccount.google.com/apppasswords.",
    ),
    Provider(
        "Fastmail",
        ("fastmail.com", "fastmail.fm"),
        "imap.fastmail.com",
        "smtp.fastmail.com",
        "Make an app password in its settings, under Privacy & Security.",
    ),
    Provider(
        "iCloud",
        ("icloud.com", "me.com", "mac.com"),
        "imap.mail.me.com",
        "smtp.mail.me.com:587",
        "Make an app-specific password in your Apple account, under Sign-In and Security.",
    ),
    Provider(
        "Yahoo",
        ("yahoo.com", "ymail.com", "yahoo.co.uk", "yahoo.fr", "yahoo.de"),
        "imap.mail.yahoo.com",
        "smtp.mail.yahoo.com",
        "Make an app password on its Account Security page.",
    ),
)
_MICROSOFTS = ("outlook", "hotmail", "live", "msn")


def provider_of(address: str) -> Provider | None:
    domain = address.partition("@")[2].lower()
    if domain.partition(".")[0] in _MICROSOFTS and domain.split(".")[1:-1] in ([], ["co"], ["com"]):
        raise PbemError(
            "Outlook.com is not practical for the judge: it takes no password, but only tokens that expire hourly.",
            ["Make the judge a free Gmail account of its own. The players, and you, can still write from Outlook."],
        )
    return next((provider for provider in PROVIDERS if domain in provider.domains), None)
