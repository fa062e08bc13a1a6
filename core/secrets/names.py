"""Secrets that a name announces: `DB_PASSWORD=…`, "the token for prod is …", 密码改成了…

The less firmly the text ties a value to the name, the more it must look like a secret.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from core.secrets import values
from core.secrets.unescaped import Unescaped
from core.text.spans import Span

_REACH = 200
_MOST_WORDS = 9

_NAME = re.compile(
    r"pass(?:word|wd|wrd|phrase|code)?|p(?:wd?|swd|/w|sk|in|at)|key|secret|token|bearer"
    r"|auth(?:orization)?|cred(?:ential)?|log(?: ?in|on)|sign in|sig(?:nature)?|sess(?:ion)?|sid"
    r"|cookie|salt|admin|root|user(?:name)?|密[码碼钥鑰]|口令|[秘私]钥|金鑰|令牌|凭证|[账帐帳][号號密]"
    r"|授权码|パス(?:ワー?ド|フレーズ|コード)?|ぱすわーど|暗証番号"
    r"|トークン|シークレット|キー|鍵|ログイン|認証情報"
)
_OF_PASSWORD = re.compile(r"p(?!at)|密[码碼]|口令|[パぱ暗]")
_OF_LOGIN = re.compile(r"log|sign in|admin|root|user|[账帐帳]|ログイン")
_ORDINARY_WORD = re.compile(r"pass|pin|pat|key|auth|sig\w*|sess\w*|sid|cookie|salt|パス|キー|鍵")
_ALSO_INSIDE_WORDS = re.compile(r"pass\w+|pwd|secret|token|sess")
_QUALIFIED = re.compile(
    r"(?:api|access|secret|private|signing|encryption|account|app|auth|master|license|store|key"
    r"|db|user|root|admin|smtp|mail|アクセス|秘密|暗号)[ _-]?\Z"
)
_OF_NO_SECRET = re.compile(
    r"(?:primary|foreign|cache|idempotency|partition|sort|shard|pub(?:lic|lishable)?|object|s3|row"
    r"|routing|dedupe?|unique|issue|project|lookup|host|page|next|continuation|first|second|公開|主)"
    r"[ _-]?\Z"
)
_REST_OF_NAME = re.compile(
    r"(?:s|S|id|ID)?(?:[_.-]?[A-Z\d][A-Za-z\d]{0,20}|[_.-][a-z\d]{1,20}){0,4}+"
)
_SHOUTED_ON = re.compile(r"[A-Z](?!ID\b)[A-Z]{2}")  # AUTHOR, PASSED
_DESCRIBES = re.compile(
    r"(?:file|path|dir|ur[il]|endpoint|host|name|ref|arn|ids?|type|len|length|size|count|limit|ttl"
    r"|polic|expir|timeout|m(?:in|ax)|reset|field|header|prefix|algo|method|mode|version|user|stdin"
    r"|regex|pattern|rate|used|usage|chang|updat|creat|rotat|manager|provider|enabled|hint|label"
    r"|mgr|[ed][ne]code|split|get)"
)

_CHARACTER = r"""(?:(?!["'`]|[&;,]\w{1,40}[=:]|</)[!-~])"""  # up to the next setting or tag
_VALUE = re.compile(f"{_CHARACTER}++")
_ASSIGNED = re.compile(
    r"""(?!"\s*:\s*[^"\s])"""  # masking a JSON number would break the document
    r"""["'*`\]」】]{0,3}(?: ?[(（][^\n)）]{1,24}[)）])?(?:: ?(?:str|[Ss]tring)(?= ?=))?[ \t]*"""
    r"""(?P<sign>:=|=>|==?|[:|>]|(?<=[dDtTyYnNsS])\((?=["'])|,(?= ?["'][^"']+["']\))"""
    r"""|(?<=\s)(?=["']))"""
    r"""(?:\*\*?(?=\s)|\*\*(?!\*))?[ \t]*"""
    r"""(?:[Nbru](?=["']))?(?P<quote>["'`「“‘])?"""
    r"""(?:(?i:basic|bearer|token|bot|apikey|ssws) )?(?![,:;}])"""
    rf"""(?P<value>(?(quote)[^"'`\n\0」”’]++|{_CHARACTER}++))"""
)
_STOP = re.compile(
    r"""[.?!;]\s|[。；\0]|["'][,\]}](?!\s*["']value)|\n(?!\s*(?:value|default|<string|<value|[!-~]+\s*(?:\n|\Z)))"""
)
_OPENING = r"""[\s"'`*「“‘(（>】」\]]*\Z"""
_LINKED = re.compile(
    r"(?:\A|\b(?:is|was|be|now|it'?s|are|use|try|value|default|string|basic|bearer)|'s|[:=→是为為成はをが]"
    rf"|成了|[-=]>|\s[-–—]){_OPENING}"
)
_TO = re.compile(rf"\bto{_OPENING}")
_CHANGED = re.compile(r"chang|set|updat|rotat")
_ID_FOLLOWS = re.compile(r"(?:commit|sha\d*|hash|id|rev|build|提交|コミット)(?: is)?\W{0,4}\Z")
_USER_AND_PASSWORD = re.compile(
    r"""(?<![\w.@/-])[A-Za-z][\w.@-]{1,40}+(?: ?/ ?|:| and |["'], ?["'])(?!/)"""
    f"({_CHARACTER}++)",
    re.ASCII,
)
_NAMED_AFTERWARDS = re.compile(
    r"""["'`」]?(?:,? (?:is|as|for|that'?s|it'?s|that is|should be|was) (?:the|my|your|our) """
    r"""(?:\w+ ){0,2}| ?(?:就?是|作为|が)\w{0,6})\Z"""
)
_LAST_WORD = re.compile(r"(?<![!#-&(-_a-~])[!#-&(-_a-~]++\Z")
_DIGIT_OR_SYMBOL = re.compile(r"[\d!#$%^&*@]")
_SENTENCE = re.compile(
    r"\b(?:the|a|is|are|be|must|not|your|too|of|to|enter|invalid|pass\w+)\b|[^ -~]", re.IGNORECASE
)
_MORE_WORDS = re.compile(r",? [A-Za-z]| ?[\u3040-\u9fff]")
_TERM_PART = (
    r"\d?(?:(?:[A-Z]{0,2}[a-z]{2,14}){0,2}[A-Z]{0,6}|[A-Z]?[a-z])(?:\d\d?(?:\.\d\d?){0,2})?"
)
_TERM = re.compile(rf"{_TERM_PART}(?:[/-]{_TERM_PART}){{0,2}}")  # E-mail, OAuth2.0, S3-backed
_TRAILING = ".,:;?)]}>*|"


@dataclass(frozen=True)
class _Name:
    word: str
    before: str
    """The end of what precedes it, in lower case."""
    start: int
    end: int
    """Of the whole identifier, as in `PASSWORD_PROD`."""

    @property
    def of_password(self) -> bool:
        return bool(_OF_PASSWORD.match(self.word)) or self.word.startswith("cred")

    @property
    def is_plain(self) -> bool:
        """False of a word such as `pass` or `key`, which mostly means something else."""
        return not _ORDINARY_WORD.fullmatch(self.word) or bool(_QUALIFIED.search(self.before))

    @property
    def ends_an_id(self) -> bool:
        """As in the task `reset-password`."""
        return self.before.endswith("-") and not re.search(r"--[a-z-]*\Z", self.before)


def named_values(plain: Unescaped) -> Iterator[Span]:
    masked_to = 0
    for match in _NAME.finditer(plain.lower):
        if match.start() < masked_to or not (name := _name(plain, match)):
            continue
        for start, end in _values_of(name, plain.text):
            if end >= name.end + _REACH - 1 and (rest := _VALUE.match(plain.text, end)):
                end = rest.end()
            masked_to = max(masked_to, end)
            yield start, end


def _name(plain: Unescaped, match: re.Match[str]) -> _Name | None:
    word, text, (start, end) = match[0], plain.text, match.span()
    before = plain.lower[max(start - 40, 0) : start]
    if word.isascii():
        continues = before[-1:].isascii() and before[-1:].isalpha()
        if continues and not (
            (text[start - 1].islower() and text[start].isupper())
            or _ALSO_INSIDE_WORDS.match(word)
            or _QUALIFIED.search(before[-12:])
        ):
            return None
        rest = _REST_OF_NAME.match(text, end)
        assert rest  # it matches the empty text too
        following = text[rest.end() : rest.end() + 1]
        if (following.isascii() and following.isalpha()) or _SHOUTED_ON.match(text, end - 1):
            return None
        if _DESCRIBES.search(rest[0].lower()) and not word.startswith("sess"):
            return None
        end = rest.end()
    return None if _OF_NO_SECRET.search(before[-16:]) else _Name(word, before, start, end)


def _values_of(name: _Name, text: str) -> Iterator[Span]:
    if _OF_LOGIN.match(name.word):
        yield from _logins(text, name.start, name.end + 60)
        return
    assigned = _ASSIGNED.match(text, name.end, name.end + _REACH)
    if assigned:
        value = assigned["value"] if assigned["quote"] else assigned["value"].rstrip(_TRAILING)
        if _is_assigned_secret(name, assigned, value):
            yield assigned.start("value"), assigned.start("value") + len(value)
        elif name.of_password and name.is_plain:
            yield from _logins(text, assigned.start("value"), assigned.end("value") + 1)
        return
    yield from _in_sentence(name, text)
    if name.word.startswith("cred"):
        yield from _logins(text, name.end, name.end + 60)
    if (link := _NAMED_AFTERWARDS.search(name.before)) and name.is_plain:
        end = name.start - len(link[0])
        earlier = _LAST_WORD.search(text, max(end - _REACH, 0), end)
        if earlier and not earlier[0].isdigit() and _is_secret(name, earlier[0], linked=True):
            yield earlier.span()


def _logins(text: str, start: int, last_start: int) -> Iterator[Span]:
    """The second half of `admin / hunter22`."""
    if not _DIGIT_OR_SYMBOL.search(text, start, start + _REACH):
        return
    for pair in _USER_AND_PASSWORD.finditer(text, start, start + _REACH):
        if pair.start() > last_start or _STOP.search(text, start, pair.start()):
            return
        value = pair[1].rstrip(_TRAILING)
        in_a_path = "/" in text[max(start - 1, 0) : pair.start()]
        if in_a_path or _ID_FOLLOWS.search(text[pair.start() : pair.start(1)].lower()):
            return
        if "/" in value:
            return
        is_near = pair.start() - start < 24
        if values.looks_like_password(value) or (is_near and values.is_word_and_digits(value)):
            yield pair.start(1), pair.start(1) + len(value)


def _is_assigned_secret(name: _Name, match: re.Match[str], value: str) -> bool:
    if values.is_placeholder(value) or _opens_a_title(name, match, value):
        return False
    if " " in value or not value.isascii():
        is_phrase = name.of_password and name.is_plain and not name.ends_an_id
        return is_phrase and _is_in_code(name, match, value) and not _SENTENCE.search(value)
    in_a_setting = name.before.endswith(("_", "?", "&"))
    if not name.of_password:
        if name.is_plain or in_a_setting:
            return values.could_be_key(value)
        return values.looks_like_key(value) and not values.is_hash_or_uuid(value)
    if value.isdigit():
        return _is_secret(name, value, linked=True)
    if len(value) >= 4 and value.isalnum() and (name.is_plain or in_a_setting):
        return _is_in_code(name, match, value) or values.could_be_password(value)
    is_phrase = values.is_words(value) and value.count("-") >= 2 and _is_in_code(name, match, value)
    return is_phrase or values.could_be_password(value)


def _is_in_code(name: _Name, match: re.Match[str], value: str) -> bool:
    """After `password=` even a plain word is one; after `password:` it is more likely prose."""
    if name.ends_an_id or value.lower() in ("true", "none", "null", "text"):
        return False
    ends_its_line = match.string[match.end() : match.end() + 1] in ("", "\r", "\n")
    in_yaml = ends_its_line and name.before.endswith(("_", "  ")) and value.islower()
    quoted = match["quote"] and (match["sign"] or match.string[name.start : name.end].isupper())
    return bool(quoted or in_yaml or match[0].startswith("="))


def _opens_a_title(name: _Name, match: re.Match[str], value: str) -> bool:
    """Tell the title of a task such as `reset-password: E-mail every user` from a setting."""
    more = _MORE_WORDS.match(match.string, match.start("value") + len(value))
    if not (match["sign"] == ":" and more and _TERM.fullmatch(value)):
        return False
    numbers = len(re.findall(r"\d[\d.]*+", value))
    if numbers != 1:
        return not numbers
    # `PostgreSQL16` is shaped like `Summer24`, so a plain `password:` keeps its word.
    return not value.islower() and (name.ends_an_id or not name.of_password)


def _in_sentence(name: _Name, text: str) -> Iterator[Span]:
    """The first likely secret among the next few words."""
    end = name.end + _REACH
    if stop := _STOP.search(text, name.end, end):
        end = stop.start() + (stop[0][0] == "!")
    if not _DIGIT_OR_SYMBOL.search(text, name.end, end):
        return
    for _, word in zip(range(_MOST_WORDS), _VALUE.finditer(text, name.end, end), strict=False):
        value = word[0].lstrip(":=(*>")
        start, value = word.end() - len(value), value.rstrip(_TRAILING)
        if len(value) < 4 or value.isalpha() or value.startswith(("}", "]")):
            continue
        gap = text[name.end : start].lower()
        changed_to = _TO.search(gap) and _CHANGED.search(name.before + gap)
        linked = bool(changed_to or _LINKED.search(gap))
        if value.isdigit() and (len(gap) > 8 or _MORE_WORDS.match(text, word.end())):
            linked = linked and text.startswith(("です", "に"), word.end())
        if not _ID_FOLLOWS.search(gap) and _is_secret(name, value, linked=linked):
            yield start, start + len(value)
            return


def _is_secret(name: _Name, value: str, *, linked: bool) -> bool:
    """`linked` is whether the text says that the name's value is this one."""
    if name.of_password and value.isdigit():
        is_pin = name.word in ("pin", "passcode", "暗証番号", "パスコード")
        return linked and (len(value) >= 4 if is_pin else len(value) >= 6 and name.is_plain)
    if values.is_hash_or_uuid(value) and not (linked and name.is_plain):
        return False
    if not name.of_password:
        if name.word in ("bearer", "secret") and linked:
            return values.could_be_key(value)
        return values.looks_like_key(value) and (linked or name.is_plain or name.word == "key")
    if linked and (name.is_plain or values.is_word_and_digits(value)):
        return values.could_be_password(value) and not values.is_a_name(value)
    return values.looks_like_password(value) and (linked or name.is_plain)
