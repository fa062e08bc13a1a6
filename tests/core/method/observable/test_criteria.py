import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.method.observable.criteria import is_observable
from tests.cases.labelled import share_flagged

GOOD = {
    "commands and files": [
        "pnpm test 退出码为 0",
        "docs/plan.md 存在",
        "report/q3.docx 不少于 20 页",
        "实现 clearCache 方法",
    ],
    "figures and values": ["测试覆盖率 ≥ 80%", "输出 42 行", "accepted 为 true", "返回码为 0"],
    "confirmations": ["收到订票确认邮件", "合同已签署", "客户在验收单上签字", "稟議が下りた"],
    "states reached": ["页面能打开", "样机通过跌落测试", "已完成酒店预订", "订单已生成"],
    "everyday speech": [
        "酒店订好了",
        "机票已出票",
        "行程已排好",
        "Keys handed over",
        "ホテル取れた",
    ],
    "a vague word made exact": ["Search is 30% faster", "Tests pass and the code is clean"],
    "a vague word inside a name": ["The stable branch is tagged", "研究报告交给导师了"],
    "angle brackets": ["p95 <200 ms and uptime >99%", "git log shows <a commit hash> on main"],
    "other languages": ["Vertrag unterschrieben", "Документ подписан", "배포완료"],
    "a check with its result": ["Run the tests\nExit code 0", "Count the chairs\nThere are 40"],
}
EMPTY = {
    "bare": ["", " \n", "go", "好", "「完成」", "make it happen", "???", "ＯＫ"],
    "a blank left to fill": ["<a commit hash>", "<the report is sent>\n<what it shows>"],
    "assurance": [
        "works well",
        "The rollout is on track",
        "确认一切正常",
        "一切盡在掌握",
        "問題なく動く",
    ],
    "judgement": ["The checkout page is nicer", "接口响应快", "サイトが見やすい"],
    "activity": ["随便看看", "Look into caching", "前向きに検討する"],
    "figures of speech": ["100% good", "99% done", "10x more awesome", "体验提升 100 倍"],
    "dressed up": ["`all good`", '"looks great"', ":white_check_mark: done", "1. Done", "🚀"],
    "a bare link": ["https://example.com/docs/plan_v2.md", "see <https://example.com/a>"],
    "a check with its result": ["Have a look\nWorks well", "Open the page\nLooks good"],
}


def each(kinds):
    return [pytest.param(text, id=kind) for kind, texts in kinds.items() for text in texts]


@pytest.mark.parametrize("text", each(GOOD))
def test_what_someone_could_check_is_accepted(text):
    assert is_observable(text)


@pytest.mark.parametrize("text", each(EMPTY))
def test_empty_talk_is_refused(text):
    assert not is_observable(text)


@pytest.mark.parametrize("cases", ["criteria", "criteria-hard"])
def test_the_labelled_criteria_meet_the_target(cases):
    assert share_flagged(cases, "observable", True, is_observable) >= 0.95
    assert share_flagged(cases, "observable", False, is_observable) <= 0.1


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=40))
def test_one_measurement_is_enough_whatever_comes_before_it(text):
    assert is_observable(f"{text}\nThe export takes under 5 seconds")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.sampled_from(["works well", "all good", "一切正常", "完美", "いい感じ"])))
def test_piling_up_empty_talk_does_not_help(phrases):
    assert not is_observable(", ".join(phrases))
