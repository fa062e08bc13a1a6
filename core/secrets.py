"""Masking keys, tokens and passwords before anything else sees a text.

No pattern consumes a double quote or half of a backslash escape, so JSON stays valid. Every open
repetition is bounded or starts only where a word does, so the time is linear.
"""

import re

MASK = "[secret]"

# Chinese and Japanese do not continue a word, and neither does a JSON escape such as \n.
_AFTER_ESCAPE = r"(?<=\\[nrt])|(?<=\\u[0-9a-fA-F]{4})"
_START = rf"(?:(?<![A-Za-z0-9\\])|{_AFTER_ESCAPE})"
_RUN_START = rf"(?:(?<![\w\\-])|{_AFTER_ESCAPE})"

_KEY_FORMATS = (
    r"sk-(?=[\w-]{0,40}?(?:[A-Za-z0-9]{16}|[a-z]\d{0,3}[A-Z]))[\w-]{20,}",  # OpenAI and its kin
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{24,}",  # Stripe
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}|gl(?:pat|rt|dt|ptt)-[\w-]{20,}",
    r"(?:xox[a-z](?:\.xox[a-z])?|xapp)-\d[A-Za-z0-9-]{9,}",  # Slack
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b|LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{32,}",  # AWS and others
    r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}",  # Google
    r"(?:hf|gsk|r8|npm|sbp|shpat|shpss|do[opr]_v1|lin_api|ntn|secret|sk)_[A-Za-z0-9]{30,}",
    r"(?:xai|pplx|tvly)-[A-Za-z0-9]{30,}|dapi[0-9a-f]{32}",
    r"(?:pypi-AgE|nvapi-|dckr_pat_|hvs\.|glsa_)[\w-]{24,}|ATATT3[\w=-]{40,}",
    r"SG\.[\w-]{16,32}\.[\w-]{30,}|AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    r"\d{8,10}:AA[\w-]{30,}",  # Telegram
    r"[MNO][\w-]{22,27}\.[\w-]{6}\.(?=[\w-]{0,40}\d|[\w-]{0,40}[A-Z]{2})[\w-]{27,}",  # Discord
)
_JWT = r"eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+"
_WEBHOOK = (
    r"hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers|commands|actions)/"
    r"|discord(?:app)?\.com/api/(?:v\d\d?/)?webhooks/"
    r"|open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/"
)
_GAP = r"(?:\s|\\[nr])*+"
_PRIVATE_KEY = (
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    rf"(?:{_GAP}(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.()-]*+)*+"
    # Without its last line a key ends where the long base64 runs do, and the prose after it stays.
    rf"(?:(?:[\w+/=\s]|\\[nr/])*+-----END [A-Z0-9 ]{{0,40}}-----|(?:{_GAP}[\w+/=]{{16,}}+)++)"
)
_URL_PASSWORD = (
    r"://[\w.%+~-]{0,128}:(?![$<{*\[]|\d{1,5}[?#,])"  # not a placeholder, nor a port
    r'(?P<secret>(?:(?!["/\\])[!-~]){1,256})@(?=[\w\[])'
)

# What these capture as `secret` is one, whatever it looks like.
_CERTAIN = tuple(
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"(?P<secret>{_PRIVATE_KEY})",
        rf"{_RUN_START}(?P<secret>{_JWT})",
        rf"{_START}(?P<secret>{'|'.join(_KEY_FORMATS)})",
        rf"(?:{_WEBHOOK})(?P<secret>[\w/-]{{20,}})",
        _URL_PASSWORD,
    )
)

_PASSWORD = r"pass(?:word|wd|phrase)|pwd|[_-]pass|密码|密碼|口令|パスワード"
_KEY = (
    r"(?:api|access|secret|private|signing|encryption|account|app|auth|master|license)[ _-]?key"
    r"|secret(?:_key_base)?|token|credentials?|[?&](?:key|sig)"
    r"|密钥|密鑰|秘钥|金鑰|令牌|トークン|シークレット|(?:API ?|アクセス)キー"
)
_ASSIGNED = r"""(?:\\?["']|[*`]{1,2})?[ \t]{0,8}(?::=|=>|[:=：＝]|is\b|[是为為は])[ \t]{0,8}"""
_VALUE = (
    r"""(?:\\?["']|[`「“‘])?(?![,:;<({\[\]}])"""
    r"""(?P<secret>(?:(?!["'`\\]|[&;,]\w{1,40}[=:])[!-~])++)"""  # up to the next setting
)
_ASSIGNMENT = re.compile(
    rf"(?P<flag>--)?(?:(?P<password>{_PASSWORD})|{_KEY})"
    r"""(?!"\s{0,8}:\s{0,8}[^"\s])"""  # masking a JSON number would break the document
    rf"(?P<sign>{_ASSIGNED}|(?(flag) (?!-)|(?!))){_VALUE}",
    re.ASCII | re.IGNORECASE,
)
_AUTHORIZATION = re.compile(
    r"(?:bearer|authorization: ?(?:basic|token|bot)) {1,8}(?P<secret>[\w.~+/=-]++)",
    re.ASCII | re.IGNORECASE,
)

_PLACEHOLDER = re.compile(
    r"^(?:[$%/~]|\.\.?/|\w+://)|^[x*.-]+$|x{6}|\*{3}|\.{3}|^(?:your|example)|redacted"
    r"|^[a-z_.]{3}[\w.]*[(\[]",  # code that fetches the value
    re.IGNORECASE,
)
_WORDS = re.compile(r"(?:(?:[A-Z]?[a-z]{2,}+|[A-Z]{2,}+)(?:[_./-]|(?=[A-Z])|$))++")
_TERM_PART = (
    r"\d?(?:(?:[A-Z]{0,2}[a-z]{2,14}){0,2}[A-Z]{0,6}|[A-Z]?[a-z])(?:\d\d?(?:\.\d\d?){0,2})?"
)
_TERM = re.compile(rf"{_TERM_PART}(?:[/-]{_TERM_PART}){{0,2}}")  # E-mail, OAuth2.0, S3-backed
_NUMBER = re.compile(r"\d[\d.]*+")
_MORE_WORDS = re.compile(r",? [A-Za-z]| ?[\u3040-\u9fff]")
_QUANTITY = re.compile(r"[\d.]+[km]?(?:[+-]|-[a-z]+)|\d{4}-\d\d-\d\d\S*")
_NOT_A_PASSWORD = {"required", "optional", "password", "string", "hidden", "default"}
_TRAILING = ".,:;?)]}>"

# Whatever the patterns above can find holds one of these cues, or a word this long.
_CUE = re.compile(r"pass|pwd|key|secret|token|credential|sig|bearer|auth|://|[\u3040-\u9fff]")
_SHORTEST_KEY = 15


def mask_secrets(text: str) -> str:
    """Replace each key, token and password with the mask, and leave the rest as it is."""
    if _is_plain_prose(text):
        return text
    for pattern in _CERTAIN:
        text = pattern.sub(lambda match: _masked(match, match["secret"]), text)
    for pattern in (_AUTHORIZATION, _ASSIGNMENT):
        text = pattern.sub(_masked_if_secret, text)
    return text


def holds_mask(text: str) -> bool:
    return MASK in text


def _is_plain_prose(text: str) -> bool:
    """True of most text, and many times quicker than the patterns."""
    longest_word = max(map(len, text.split()), default=0)
    return longest_word < _SHORTEST_KEY and not _CUE.search(text.lower())


def _masked(match: re.Match[str], secret: str) -> str:
    start = match.start("secret") - match.start()
    return match[0][:start] + MASK + match[0][start + len(secret) :]


def _masked_if_secret(match: re.Match[str]) -> str:
    value = match["secret"].rstrip(_TRAILING)
    if _PLACEHOLDER.search(value) or _QUANTITY.fullmatch(value) or _opens_prose(match, value):
        return match[0]
    if match.groupdict().get("password"):
        is_secret = _looks_like_password(value, in_code=match["sign"] == "=")
    else:
        is_secret = _looks_like_key(value)
    return _masked(match, value) if is_secret else match[0]


def _opens_prose(match: re.Match[str], value: str) -> bool:
    """Tell the title of a task such as `reset-password: E-mail every user` from a setting."""
    text, end = match.string, match.start("secret") + len(value)
    follows_colon = match.groupdict().get("sign", "").strip(" \t*`") in (":", "：")
    if not (follows_colon and _TERM.fullmatch(value) and _MORE_WORDS.match(text, end)):
        return False
    numbers = len(_NUMBER.findall(value))
    if numbers != 1:
        return not numbers
    # `PostgreSQL16` is shaped like `Summer24`, so a plain `password:` keeps its word.
    ends_an_id = "-" in text[max(match.start() - 1, 0) : match.start("sign")]
    return not value.islower() and (ends_an_id or not match["password"])


def _looks_like_password(value: str, *, in_code: bool) -> bool:
    """After `password=` even a plain word is one; after `password:` it is more likely prose."""
    if len(value) < 6 or value.lower() in _NOT_A_PASSWORD:
        return False
    return (in_code and value.isalpha()) or not _WORDS.fullmatch(value.rstrip("!"))


def _looks_like_key(value: str) -> bool:
    if value.isdigit():
        return len(value) >= 16
    return len(value) >= 8 and not _WORDS.fullmatch(value.rstrip("!"))
