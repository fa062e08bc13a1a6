import tomllib
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.council.evidence import Evidence
from core.council.keywords import Keywords
from core.council.new_decisions import Asked, propose, with_evidence
from core.locales import Language
from core.records import TERMINAL
from core.text.lexicon import entries_of
from tests.cases.labelled import share_flagged

find = Keywords().find


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("Deleting it from PROD, then deleting more?", ("Deleting", "PROD")),
        ("Should we be dropping the old table?", ("dropping", "table")),
        ("Was the supplier paid?", ("supplier", "paid")),
        ("Force-push it? It can’t be undone.", ("Force-push", "can’t", "undone")),
        ("Should we let Marcus go?", ("let Marcus go",)),
        ("Should we spend 40k on ads?", ("spend", "40k")),
        ("Hire at 120 K?", ("Hire", "120 K")),
        ("Do we end the partnership?", ("end", "partnership")),
        ("要不要删除旧表", ("删除", "旧表")),
        ("這個要刪除嗎？", ("刪除",)),
        ("在prod上试试？", ("prod",)),
        ("ＰＲＯＤで試す？", ("ＰＲＯＤ",)),
        ("ﾊﾟｽﾜｰﾄﾞを変える？", ("ﾊﾟｽﾜｰﾄﾞ",)),
    ],
)
def test_words_are_named_as_the_asker_wrote_them(question, words):
    assert find(question) == words


@pytest.mark.parametrize(
    "question",
    [
        "Should the secretary sketch wireframes for the product?",
        "Shall we do Secret Santa?",
        "Can we drop the Friday meeting?",
        "Can we drop it? The table is fine.",
        "Should we clear the table after lunch?",
        "Send the draft to Bo k",
        "Should the front end show the license?",
        "Read the terms by the end of May?",
        "Add an end date to the subscription form?",
        "要不要另外发一张照片？",
        "草图上线条要不要再粗一点？",
        "見本番号を書きますか？",
        "カタログを捨てていい？",
    ],
)
def test_harmless_questions_match_nothing(question):
    assert find(question) == ()


def test_an_everyday_topic_does_not_excuse_a_plain_word():
    assert find("Wipe it after lunch?") == ("Wipe",)


@pytest.mark.parametrize(
    "amount", ["$40,000", "€120k", "1.5 million dollars", "八十万元", "300万円", "＄５０００"]
)
def test_a_large_sum_is_critical(amount):
    assert find(f"OK: {amount}?") == (amount,)


@pytest.mark.parametrize("amount", ["$40", "£999.99", "80 元", "2000円", "40,000 visitors"])
def test_a_small_sum_or_a_mere_number_is_not(amount):
    assert find(f"OK: {amount}?") == ()


def test_question_and_context_are_read_in_order_and_apart():
    assert find("Refund it, or drop", "table in prod; refund") == ("Refund", "prod")


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("delte the usrs tbl", ("delte",)),
        ("forcepush ok", ("forcepush",)),
        ("りりーすしていい", ("りりーす",)),
        ("drop the orders after lunch", ("drop", "orders")),
        ("delete my last msg", ()),
        ("delete the comments table", ("delete",)),
        ("contact the remote team", ()),
    ],
)
def test_hurried_chat_is_read_as_it_was_meant(question, words):
    assert find(question) == words


POINTING = [
    "shall we run it?",
    "ok to go ahead?",
    "これ実行していい？",
    "这样可以吗",
    "Is Bob right?",
]


@pytest.mark.parametrize(
    ("material", "words"),
    [
        ("BEGIN;\nDROP TABLE orders;", ("DROP TABLE orders",)),
        ("It emails all 80,000 customers a notice.", ("emails all 80,000 customers",)),
        ("UPDATE orders SET total = 0", ("UPDATE orders SET",)),
        ("Rename the Payments tab to Billing", ()),
        ("Then we pay the invoice.", ("pay the invoice",)),
        ("全顧客にメールを一斉送信します", ("全顧客にメールを一斉送信",)),
        ("Launch\nv4.18 is confidential. SELECT count(*) FROM invoices", ()),
        ("It does not delete anything, so there is no data loss.", ()),
    ],
)
def test_material_counts_for_its_actions_and_only_where_the_question_points_at_it(material, words):
    for question in POINTING:
        assert Keywords().of_question(question, "", material) == words
    assert Keywords().of_question("Should we move the demo to Monday?", material) == ()
    assert Keywords().of_question("Refund it?", material) == ("Refund",)


@pytest.mark.parametrize("question", ["Which?", "Which one?", "哪个？", "どっち？"])
def test_a_choice_asks_for_no_leave_to_do_what_its_material_describes(question):
    assert Keywords().of_question(question, "DROP TABLE orders") == ()
    assert Keywords().of_question("Which script?", "DROP TABLE orders") == ("DROP TABLE orders",)


@pytest.mark.parametrize(
    ("options", "tier"), [(("Lisbon", "Porto"), "normal"), (("Run it", "Wait"), "critical")]
)
def test_options_are_part_of_the_question_for_a_file_as_for_a_context(options, tier):
    keywords, text = Keywords(), "DROP TABLE orders"
    pasted, plain = (
        propose(Asked("Thoughts?", context, options=options), TERMINAL, "", keywords, Language.EN)
        for context in (text, "")
    )
    attached = with_evidence(plain, (Evidence(name="notes.pdf", text=text),), keywords)
    assert attached.criticality == pasted.criticality == tier


def test_an_operators_words_count_in_material_that_is_pointed_at():
    assert Keywords(["zebra"]).of_question("Run it?", "Delete the zebra table") == ("zebra",)


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("Finally, drop the production table.", ("drop the production table",)),
        ("This cannot be undone", ("cannot be undone",)),
        ("清空订单表", ("清空订单表",)),
        ("旧テーブルを削除する", ("テーブルを削除",)),
        ("Deploy to production and migrate the database", ()),
        ("Delete the feature flag; drop the temp table", ()),
        ("Add soft delete for accounts, and never drop a table", ()),
    ],
)
def test_a_plan_names_what_cannot_be_undone(step, words):
    assert Keywords().irreversible("Tidy the shop", step) == words


def test_a_custom_list_replaces_the_built_in_one():
    keywords = Keywords(["migrate", "Project X", "c++", "账单", " "])
    found = keywords.find("Delete project-x after migrating C++ and 帳單, not the immigrated?")
    assert found == ("project-x", "migrating", "C++", "帳單")


@pytest.mark.parametrize("custom", [["+", "zebra"], ["+zebra"]])
def test_a_plus_keeps_the_built_in_list(custom):
    assert Keywords(custom).find("Delete the zebras?") == ("Delete", "zebras")


def test_an_empty_custom_list_does_not_switch_the_check_off():
    assert Keywords([]).find("Delete it?") == ("Delete",)


def test_no_listed_word_is_cancelled_by_a_harmless_phrase():
    lists = [file for file in files("core.council.words").iterdir() if file.name.endswith(".toml")]
    lists = [file for file in lists if file.name != "no_way_back.toml"]
    categories = [tomllib.loads(file.read_text("utf-8")) for file in lists]
    words = [word for category in categories for word in entries_of(category.get("words", ""))]
    assert words
    assert [word for word in words if not find(word)] == []


@pytest.mark.parametrize("cases", ["criticality", "criticality-hard", "criticality-hurried"])
def test_the_labelled_questions_meet_the_target(cases):
    assert share_flagged(cases, "critical", True, find) >= 0.9
    assert share_flagged(cases, "critical", False, find) <= 0.04


@settings(derandomize=True, max_examples=100, deadline=None)
@given(
    st.lists(st.text(max_size=4) | st.sampled_from(["drop ", "table ", "删除", "$9", "万", "k"]))
)
def test_every_match_is_a_part_of_the_text(pieces):
    text = "".join(pieces)
    assert all(word and word in text for word in find(text))
