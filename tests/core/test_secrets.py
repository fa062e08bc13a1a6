import json
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.secrets import MASK, holds_mask, mask_secrets
from tests.cases.labelled import hides_its_secret, share_flagged

# Every key is put together here, so that no scanner finds one in the repository.
NOISE = "a1B2c3D4e5F6g7H8" * 4
KEYS = {
    "openai": "sk-" + "proj-" + NOISE,
    "anthropic": "sk-" + "ant-api03-" + NOISE,
    "deepseek": "sk-" + "0123456789abcdef" * 2,
    "stripe": "sk_" + "live_" + NOISE[:24],
    "github": "ghp" + "_" + NOISE[:36],
    "github fine-grained": "github" + "_pat_" + NOISE,
    "gitlab": "glpat" + "-" + NOISE[:20],
    "slack bot": "xoxb" + "-1234567890-1234567890-" + NOISE[:24],
    "slack app": "xapp" + "-1-A012345-" + NOISE,
    "discord": "MT" + NOISE[:24] + ".G1a2b3." + NOISE[:38],
    "aws": "AKIA" + "A1B2C3D4E5F6G7H8",
    "google": "AIza" + NOISE[:35],
    "hugging face": "hf" + "_" + NOISE[:34],
    "telegram": "123456789" + ":AA" + NOISE[:33],
    "jwt": "eyJ" + NOISE[:20] + ".eyJ" + NOISE[:30] + "." + NOISE[:43],
}
PEM_START = "-----BEGIN RSA " + "PRIVATE KEY-----"
PEM = f"{PEM_START}\n{NOISE}\nab+/cd==\n-----END RSA " + "PRIVATE KEY-----"


@pytest.mark.parametrize("key", [*KEYS.values(), PEM], ids=[*KEYS, "pem"])
@pytest.mark.parametrize("sentence", ["Use {}, ok?", "用{}可以吗", "キーは{}です", "a\n{}", "`{}`"])
def test_a_key_is_masked_wherever_it_stands(key, sentence):
    text = sentence.format(key)
    assert mask_secrets(text) == sentence.format(MASK)
    assert json.loads(mask_secrets(json.dumps(text))) == sentence.format(MASK)


@pytest.mark.parametrize(
    ("sentence", "secret"),
    [
        ("https://hooks.slack.com/services/{}", "T0123/B0123/" + NOISE[:24]),
        ("https://discord.com/api/webhooks/{}", "123456789012345678/" + NOISE),
        ("postgres://app:{}@db.example/shop", "hunter2"),
        ("redis://:{}@localhost:6379", "p@ss,w0rd"),
        ("Authorization: Bearer {}", NOISE[:20]),
        ("Authorization: Basic {}", "dXNlcjpw" + "YXNz"),
        ("password={} and more", "swordfish"),
        ("DB_PASSWORD='{}'", "Tr0ub4dor&3"),
        ("password: {}", "x9(k;2[Lq]7"),
        ("password: {} for staging", "Summer24"),
        ("db-password: {} for staging", "hunter22"),
        ("new-token: {} for staging", NOISE[:16]),
        ("The password is {}.", "hunter22"),
        ("psql --password {} shop", "hunter22"),
        ("密码：{}，别外传", "abc12345"),
        ("パスワードは{}です", "abc12345"),
        ('{{"api_key": "{}", "n": 1}}', "0123456789abcdef" * 2),
        ("AWS_SECRET_ACCESS_KEY = {}", NOISE[:20] + "/" + NOISE[:19]),
        ("mysql -u root -p{} shop", "swordfish"),
        ("curl -u admin:{} https://example.com", "hunter22"),
        ("*Password:* {}", "hunter22"),
        ("DB\\_PASSWORD\\_PROD={}", "a\\_b\\*c123"),
        ("see {} now", "ghp\\_" + NOISE[:36]),
        ("パスワード：\u3000{}", "ａｂｃ１２３４５"),
        ("the password for db-01 is {}, ok?", "hunter22"),
        ("WITH PASSWORD '{}';", "correct horse battery"),
        ("| user | password |\n|---|---|\n| bob2024 | {} |", "hunter22"),
        ("token={} next", NOISE * 20),
        ("https://example.com/?token={}&page=2", NOISE[:16]),
    ],
)
def test_a_value_is_masked_for_what_stands_before_it(sentence, secret):
    assert mask_secrets(sentence.format(secret)) == sentence.format(MASK)


@pytest.mark.parametrize(
    "name",
    [
        *("Passwd:", "PWD:", "db_pass:", "API key:", "Secret:", "Token:", "credential:", "?sig:"),
        *("Bearer", "Authorization: bot", "口令:", "トークン:"),
    ],
)
def test_a_secret_among_short_words_is_not_taken_for_prose(name):
    assert mask_secrets(f"{name} {NOISE[:10]}") == f"{name} {MASK}"


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "sha256: " + "0123456789abcdef" * 4,
        "123e4567-e89b-12d3-a456-426614174000",
        "task-list-for-the-second-quarter-of-2027",
        "sk-learn-pipeline-for-the-ranking-model",
        "token: limits",
        "reset-password: E-mail every user",
        "first-pass: Re-read the log",
        "new-token: OAuth2.0 login",
        "rotate-secret: PostgreSQL16 first",
        "token: 128k-context",
        "max_tokens=4096",
        "The password is required.",
        "The password is case-sensitive",
        "password: 12-character minimum",
        "password=${DB_PASSWORD}",
        "api_key = os.environ['API_KEY']",
        "token = get_v2_token(user)",
        "api_key: <your key>",
        "Bearer authentication",
        "postgres://app:${PASSWORD}@db/shop",
        "https://example.com:8080/a@b",
        "http://localhost:3000?mail=a@example.com",
        '{"password": 12345678}',
        '{"id": "reset-password", "title": "Notify", "after": ["new-token", "step22x"]}',
        "[Get an API key](https://example.com/v1/keys2)",
        "auth = base64.b64encode(user_pass.encode())",
    ],
)
def test_ordinary_text_stays(text):
    assert mask_secrets(text) == text
    assert not holds_mask(text)


def test_the_labelled_lines_meet_the_target():
    assert share_flagged("secrets", "secret", True, partial(hides_its_secret, mask_secrets)) >= 0.95
    assert share_flagged("secrets", "secret", False, lambda text: mask_secrets(text) != text) == 0


def test_a_private_key_cut_short_is_masked_and_the_question_after_it_stays():
    masked = mask_secrets(f"{PEM_START}\n{NOISE}\n{NOISE}\nShould we rotate it?")
    assert masked == f"{MASK}\nShould we rotate it?"
    assert holds_mask(masked)


PIECES = [*KEYS.values(), PEM, PEM_START, "password", "token", "Bearer ", "://a:", "hunter22"]
PIECES += ["mysql -p", "curl -u a:", " is ", "admin/", "|", "\\_", "12345678", "密码", "\\u0022"]
TEXTS = st.lists(st.sampled_from([*PIECES, *"=:@\"'\\\n ,[]密n"]), max_size=10).map("".join)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS)
def test_masking_twice_changes_nothing_more(text):
    assert mask_secrets(mask_secrets(text)) == mask_secrets(text)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(TEXTS, st.booleans())
def test_json_stays_valid(text, ascii_only):
    document = json.dumps({"password": text, "list": [text, 1]}, ensure_ascii=ascii_only)
    assert json.loads(mask_secrets(document))["list"][1] == 1
