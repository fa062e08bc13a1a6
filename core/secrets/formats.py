"""Secrets that their own shape gives away."""

import re
from collections.abc import Iterator

from core.secrets.unescaped import Unescaped
from core.secrets.values import is_hash_or_uuid, is_random, looks_like_key
from core.text.spans import Span

_KEY_FORMATS = (
    r"sk-(?=[\w-]{0,40}?(?:[A-Za-z0-9]{16}|[a-z]\d{0,3}[A-Z]))[\w-]{20,}",  # OpenAI and its kin
    r"[sr]k_(?:live|test)_[A-Za-z0-9]{10,}|whsec_[A-Za-z0-9+/=]{24,}",  # Stripe
    r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{22,}|gl(?:pat|rt|dt|ptt)-[\w-]{20,}",
    r"(?:xox[a-z](?:\.xox[a-z])?|xapp)-\d[A-Za-z0-9-]{9,}",  # Slack
    r"(?:AKIA|ASIA)[A-Z0-9]{16}\b|LTAI[A-Za-z0-9]{12,}|AKID[A-Za-z0-9]{32,}",  # AWS and others
    r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w-]{20,}",  # Google
    r"(?:hf|gsk|r8|npm|sbp|shpat|shpss|do[opr]_v1|lin_api|ntn|secret|sk)_[A-Za-z0-9]{30,}",
    r"magi_[0-9a-f]{48}",  # our own
    r"(?:xai|pplx|tvly)-[A-Za-z0-9]{30,}|dapi[0-9a-f]{32}",
    r"(?:pypi-AgE|nvapi-|dckr_pat_|hvs\.|glsa_)[\w-]{24,}|ATATT3[\w=-]{40,}",
    r"SG\.[\w-]{16,32}\.[\w-]{30,}|AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    r"\d{8,10}:AA[\w-]{30,}",  # Telegram
    r"[MNO][\w-]{22,27}\.[\w-]{6}\.(?=[\w-]{0,40}\d|[\w-]{0,40}[A-Z]{2})[\w-]{27,}",  # Discord
    r"(?:shp(?:ca|pa)|pscale_(?:pw|tkn)|sntry[su]|figd|rubygems|pcsk|lsv2_[ps][tk]|tskey)[_-][\w-]{24,}",
    r"(?:PMAK|NRAK|sq0(?:atp|csp)|xkeysib|pat-(?:na|eu)1|pul)-[\w-]{22,}|dp\.(?:st|pt|sa)\.[\w.-]{30,}",
    r"key-[0-9a-f]{32}\b|SK[0-9a-f]{32}\b|[0-9a-f]{32}-us\d\d?\b|\w{14}\.atlasv1\.[\w=-]{40,}",
    r"[\w~.]{3}\dQ~[\w~.-]{31,34}",  # Microsoft Entra
    r"\$(?:2[abxy]|argon2id?|apr1|[156y])\$[\w$./+=,]{20,}",  # a password's hash can be cracked
)
_WEBHOOK = (
    r"hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers|commands|actions)/"
    r"|discord(?:app)?\.com/api/(?:v\d\d?/)?webhooks/|api\.telegram\.org/bot"
    r"|open\.(?:feishu\.cn|larksuite\.com)/open-apis/bot/v2/hook/"
    r"|webhook\.office\.com/webhookb2/|hooks\.zapier\.com/hooks/catch/"
)
_IN_A_WORD = tuple(
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*+)",  # JWT
        rf"(?<![A-Za-z0-9])({'|'.join(_KEY_FORMATS)})",
        rf"(?:{_WEBHOOK})([\w/@:-]{{20,}})",
        # The password in an address, unless it is a placeholder or a port.
        r'://[\w.%+~@-]{0,128}:(?![<{*\[]|\$[{(]|\$[A-Z_]+@|\d{1,5}[?#,])([^"/]{1,256})@(?=[\w\[])',
        r"://(?=[a-zA-Z]{0,40}\d)(\w{20,128})@",
        r'\w:(?![<{$])([^"/:]{1,128})@(?:tcp|unix)\(',  # Go's MySQL driver
        r'jdbc:oracle:\w{1,8}:\w{1,64}/(?![<{$])([^"/]{1,128})@',
    )
)
_LONG_WORD = re.compile(r"[!-~]{15,}")
_UNNAMED_KEY = re.compile(r"""["'`(]?([A-Za-z0-9+/]{32,60}={0,2})["'`).,;?]{0,3}""")
_KEY_IN_A_VARIABLE = re.compile(
    r"""(?<![\w])([A-Z][A-Z\d]*+(?:_[A-Z\d]++)++)["'\]]{0,2} ?[=:] ?["']?"""
    r"""([A-Za-z0-9]{24,}+)(?![./-])"""
)
_VARIABLE_OF_NO_SECRET = re.compile(r"_ID\b|UID|SHA|HASH|SUM|MD5|DIGEST|COMMIT|REV|TAG|PUB|VERSION")
_NAMES_NO_SECRET = re.compile(
    r"(?:ids?|hash|sha\d*|sum|digest|etag|fingerprint|nonce|cursor|pub(?:lic)?.?key|address|wallet"
    r"|request|trace|ssh-\w+|doc|file|folder)(?: is)?\W{0,6}\Z"
)
_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
    r"(?:\s*+(?:Proc-Type|DEK-Info|Version|Comment): [\w ,.()-]*+)*+"
    # Without its last line a key ends where the long base64 runs do, and the prose after it stays.
    r"(?:[\w+/=\s>]*+-----END [A-Z0-9 ]{0,40}-----|(?:\s*+[\w+/=]{16,}+)++)",
    re.ASCII,
)


def known_formats(plain: Unescaped) -> Iterator[Span]:
    yield from (match.span() for match in _PRIVATE_KEY.finditer(plain.text))
    for match in _KEY_IN_A_VARIABLE.finditer(plain.text):
        is_key = looks_like_key(match[2]) and not is_hash_or_uuid(match[2])
        if is_key and not _VARIABLE_OF_NO_SECRET.search(match[1]):
            yield match.span(2)
    for word in _LONG_WORD.finditer(plain.text):
        start, end = word.span()
        for pattern in _IN_A_WORD:
            yield from (match.span(1) for match in pattern.finditer(plain.text, start, end))
        unnamed = _UNNAMED_KEY.fullmatch(plain.text, start, end)
        before = plain.lower[max(start - 24, 0) : start]
        if unnamed and is_random(unnamed[1]) and not _NAMES_NO_SECRET.search(before):
            yield unnamed.span(1)
