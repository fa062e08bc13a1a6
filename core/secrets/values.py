"""Telling a secret from the other things that stand where one could."""

import re

_PLACEHOLDER = re.compile(
    r"^(?:\$[{(]|(?-i:\$[A-Z_][A-Z_\d]*$|\$[a-z_]+$|\$[a-z]+(?:[A-Z][a-z]+)+$)|\$env:|%[\w(]+[%)]"
    r"|%s$|#?\{|[<\[(]|[/~]\w*/|\.\.?/|[a-z]:\\|\w+://|--?[a-z-]+$|arn:|vault:|enc[(\[]|!ref|!vault)"
    r"|^[x*.#_-]+$|x{6}|\*{3}|\.{3}|^(?:your|example)|redacted|placeholder"
    r"|^(?-i:[a-z_.]{3}[A-Za-z_.]*(?:\d\d?_[a-z_]+)?)[(\[]"  # code that fetches the value
    r"|^[a-z]{2}\w*(?:\.[a-z_]\w+)+[(\[]|^[a-z_]{4,}\(|[a-z]{3}\(\)?$|\]\(|://|^[a-z_]+=$"
    r"|^(?:self|this|os|env|process|config|cfg|settings|var|args|req|request|secrets|data)\.",
    re.IGNORECASE,
)
_NOT_A_PASSWORD = re.compile(
    r"required|optional|pass(?:word|wd)|string|hidden|default|prompt|secret|unknown|invalid|missing"
    r"|(?:en|dis)abled|undefined|false|(?:new|old|db|user|the)_?pass\w*",
    re.IGNORECASE,
)
_WORDS = re.compile(r"(?:(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+|a(?=-))(?:[_./'-]|(?=[A-Z])|$))++")
_QUANTITY = re.compile(
    r"[\d.,]+(?:[kmgt]i?b?|ms|s|h|d|x|[ap]m|%|(?:bit|char|day|digit|hour|min|sec|month)[a-z]*)"
    r"(?:[+-]|[/-][a-z]+)?|[\d.]+(?:[+-]|-[a-z]+)|\d{4}[/-]\d\d?[/-]\d\d?\S*|\d+(?:[/:.,-]\d+)+",
    re.IGNORECASE,
)
_TECHNICAL = re.compile(
    r"(?:.*[/_-])?(?:(?:sha|md|aes|rsa|utf|base|oauth|argon|pbkdf|fido|tls|ssl|ntlm|saml|wpa|iso|rfc"
    r"|nist|soc|cve|[hre]s|ed|x|ipv|http|win(?:dows)?|ios|auth|varchar|char|[bs]crypt|pkcs|fips)"
    r"[(#v-]{0,2}\d[\d.]*(?:id|[id])?\)?|1password|2fa|k8s|log4j)(?:[/_-].*)?"
    r"|v?\d+(?:\.\d+)+\S*|(?-i:[A-Z]{2,10})-\d+"  # versions and tickets
    r"|(?:pr|issue|(?-i:[a-z]+[/-][a-z/-]+))?#\d+"
    r"|[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}|(?-i:[\w./-]+\.[a-z]{2,5})(?:[:/]\S*)?",  # addresses
    re.IGNORECASE,
)
_NAME_WITH_NUMBERS = re.compile(r"(?:(?:[A-Za-z][a-z]*|[A-Z]+)?+\d{0,8}+[a-z]?(?:[_./:-]|$)){2,}+")
_UUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.IGNORECASE)
_HEX = re.compile(r"[0-9a-f]{7,}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|\d+")
_SYMBOL = re.compile(r"[!#$%^&*@+?~]")


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value) or _NOT_A_PASSWORD.fullmatch(value))


def is_words(value: str) -> bool:
    return bool(_WORDS.fullmatch(value.rstrip("!")))


def is_hash_or_uuid(value: str) -> bool:
    return bool(_UUID.fullmatch(value) or (_HEX.fullmatch(value) and len(value) != 32))


def is_random(value: str) -> bool:
    """Of both cases and with digits, in pieces too short to be words."""
    mixed = not value.islower() and not value.isupper() and any(map(str.isdigit, value))
    return mixed and len(_PIECE.findall(value)) * 3 > max(len(value), 9)


def could_be_password(value: str) -> bool:
    """Enough for a value that is said to be one."""
    if len(value) < 6 or is_placeholder(value) or is_words(value):
        return False
    return not (_QUANTITY.fullmatch(value) or _TECHNICAL.fullmatch(value))


def looks_like_password(value: str) -> bool:
    """Needed of a value that only stands near the word."""
    if not could_be_password(value) or not any(map(str.isdigit, value)) or "=" in value[:-2]:
        return False
    has_symbol = _SYMBOL.search(value) and any(map(str.isalpha, value))
    return bool(has_symbol) or (len(value) >= 8 and value.isalnum() and is_random(value))


def is_word_and_digits(value: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]{4,}\d{2,6}", value)) and could_be_password(value)


def could_be_key(value: str) -> bool:
    if value.isdigit():
        return len(value) >= 16
    return len(value) >= 8 and could_be_password(value) and not is_a_name(value)


def looks_like_key(value: str) -> bool:
    if not could_be_key(value) or value.isdigit() or "=" in value[:-2]:
        return False
    if re.search(r"[/_.-]", value) and not is_random(value) and re.search(r"[a-z]{4}[A-Z]", value):
        return False  # a name in camel case
    return looks_like_password(value) or (len(value) >= 16 and len(_PIECE.findall(value)) >= 6)


def is_a_name(value: str) -> bool:
    """Such as `shop-tls-2024` or `user:1234:profile`."""
    has_word = re.search(r"[a-z]{3}", value) and re.search(r"[_./:-]", value)
    return bool(has_word and _NAME_WITH_NUMBERS.fullmatch(value))
