"""Secrets that are known by where they stand: in a command, a statement or a table's column."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.secrets.unescaped import Unescaped
from core.secrets.values import could_be_key, could_be_password, is_placeholder
from core.text.spans import Span

_WORD = r"(?:(?![\"'`])[!-~])"
_VALUE = (
    r"""(?P<quote>["'])?"""
    rf"""(?P<secret>(?(quote)[^"'\n\0]{{1,256}}+(?=["'])|(?!-){_WORD}{{1,256}}+))"""
)
_ARGUMENTS = r"(?:[^\s|;]{0,200}+(?:[ \t]{1,16}+|(?<=\\)\n)){0,20}?"
_USER = r"""["']?[\w.@\\-]{0,64}"""
_ARGUMENT = r"[!-~]{1,64} "


@dataclass(frozen=True)
class _Place:
    cues: tuple[str, ...]
    pattern: re.Pattern[str]
    """Matches from the end of a cue."""
    in_prose: bool
    """The cue is an ordinary word too, so what follows must look like a password."""


def _after(cues: str, pattern: str, *, in_prose: bool = False) -> _Place:
    return _Place(tuple(cues.split(",")), re.compile(pattern + _VALUE, re.ASCII), in_prose)


def _flag(commands: str, flag: str, *, in_prose: bool = False) -> _Place:
    return _after(commands, rf"{_ARGUMENTS}(?<=\s)(?:{flag})", in_prose=in_prose)


_PLACES = (
    _flag("mysql,mariadb,7z,rar ", "-p"),
    _flag("mysql,mariadb,mongo,login,logon,ipmitool,influx,cqlsh", "-[pP] ", in_prose=True),
    _after("sshpass", " -p ?"),
    _flag("sqlcmd,bcp ,isql,zip ,mosquitto_", "-P ?"),
    _flag("redis-,valkey-,keydb-", "-a "),
    _flag("ldap", "-w ?"),
    _flag("plink,pscp,putty", "-pw "),
    _flag("openssl", "-k |-K |-pass(?:in|out)? pass:"),
    _flag("ssh-keygen", "-[NP] "),
    _flag("snmp", "-[cAX] ", in_prose=True),
    _flag("curl,wget,http ,https ,lftp", rf"(?:-[uUa]|--(?:proxy-)?user|--auth)[ =]?{_USER}[:,]"),
    _flag("smbclient,rpcclient", rf"-U ?{_USER}%"),
    _flag("sqlplus,expdp,impdp,rman ", r"\w{1,64}/"),
    _flag("xfreerdp,cmdkey", "/p(?:ass)?:"),
    _after(" -u ,--user", rf"(?:name)?[ =]?{_ARGUMENT}-[pP] ?(?![\d:/]+\s)", in_prose=True),
    _after("htpasswd", rf" (?:-\w+ )?-\w{{0,4}}b\w{{0,4}} (?:{_ARGUMENT}){{1,2}}"),
    _after("net user,add_user,change_password,wpa_passphrase", f" {_ARGUMENT}", in_prose=True),
    _after("identified ", r"(?i:(?:with \w{1,40} )?(?:by|as) )", in_prose=True),
    _after("identified ", r"""(?i:(?:with \w{1,40} )?by )(?=["'])"""),
    _flag("secret set", "(?:-b|--body|--value) "),
    _after("requirepass,masterauth,vault login", " ", in_prose=True),
    _after("securestring", r""" (?:-\w{1,20} ){0,3}(?=["'])"""),
    _after("snmp-server community,enable secret,pre-shared-key", r" (?:\d )?", in_prose=True),
    _after(  # a user's name and a password, as two arguments
        "auth,login,credential,credentials,authentication,connect",
        r"""(?: ?[=:] ?)?[(\[](?:["'][^"'\n]{1,64}["'], ?){1,2}(?=["'])""",
        in_prose=True,
    ),
    _after(":5432:", r"[\w*-]{1,64}:[\w*-]{1,64}:"),  # .pgpass
)
_PIPED = re.compile(
    r"""(?:echo|printf) (?:-\w )?["']?(?:[\w-]{1,32}:)?(?P<secret>[^\s"'\0]{1,256})["']? ?\| ?"""
    r"[^\n|]{0,120}?(?:passw|sudo -S|login|kinit|secret|token)"
)

_DELIMITERS = "|\t,;"
_PASSWORD_COLUMN = r"pass(?:word|wd)?|pwd?|密码|密碼|口令|パスワード"
_COLUMN = re.compile(
    rf"""[\s*"']*+[\w ]{{0,20}}?(?:(?P<password>(?<![a-z])(?:{_PASSWORD_COLUMN}))"""
    r"""|(?:api|access|secret).?key|secret|token|密钥|トークン)[\s*"']*+"""
)
_COLUMN_CUE = re.compile("pass|pw|key|secret|token|密|口令|パスワード|トークン")
_CELL = re.compile(rf"""[\s"'`]*+({_WORD}{{1,256}}+)[\s"'`]*+""")
_LONGEST_HEADER = 400


def values_in_place(plain: Unescaped) -> Iterator[Span]:
    for place in _PLACES:
        for end in _ends_of(place.cues, plain.lower):
            if match := place.pattern.match(plain.text, end):
                value = match["secret"].rstrip(";,)")
                if could_be_password(value) if place.in_prose else _is_given(value):
                    yield match.start("secret"), match.start("secret") + len(value)
    if "|" in plain.text:
        piped = _PIPED.finditer(plain.text)
        yield from (match.span("secret") for match in piped if _is_given(match["secret"]))


def table_cells(plain: Unescaped) -> Iterator[Span]:
    """The cells under a heading such as `password`, in Markdown, CSV or a pasted sheet."""
    start, delimiter, width = 0, "", 0
    columns: dict[int, bool] = {}
    for line, lower in zip(plain.text.split("\n"), plain.lower.split("\n"), strict=True):
        if columns and len(cells := line.split(delimiter)) == width:
            yield from _secret_cells(cells, columns, start)
        elif len(line) <= _LONGEST_HEADER and _COLUMN_CUE.search(lower):
            delimiter = max(_DELIMITERS, key=line.count)
            columns, width = _secret_columns(lower.split(delimiter)), line.count(delimiter) + 1
        elif line.strip("-+|: \r"):
            columns = {}
        start += len(line) + 1


def _secret_columns(headings: list[str]) -> dict[int, bool]:
    """Say of each secret column whether it holds passwords, and not keys."""
    if len(headings) < 2 or any(re.search(r"\d", heading) for heading in headings):
        return {}  # prose, or a row with a name and its value
    found = enumerate(map(_COLUMN.fullmatch, headings))
    return {number: bool(match["password"]) for number, match in found if match}


def _secret_cells(cells: list[str], columns: dict[int, bool], start: int) -> Iterator[Span]:
    for number, cell in enumerate(cells):
        if number in columns and (match := _CELL.fullmatch(cell)):
            could_be = could_be_password if columns[number] else could_be_key
            if could_be(match[1]) and any(map(str.isalnum, match[1])):
                yield start + match.start(1), start + match.end(1)
        start += len(cell) + 1


def _ends_of(cues: tuple[str, ...], text: str) -> Iterator[int]:
    for cue in cues:
        start = text.find(cue)
        while start >= 0:
            yield start + len(cue)
            start = text.find(cue, start + len(cue))


def _is_given(value: str) -> bool:
    return len(value) >= 3 and not is_placeholder(value)
