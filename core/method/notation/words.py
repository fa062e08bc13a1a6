"""The notation's words. The first three spellings are the ones written: en, zh and ja."""

import re
from collections.abc import Iterator
from functools import lru_cache

from core.locales import Language
from core.method.text import folded

_EMOJI = r"\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff"
EMOJI_CODE = r":[a-z0-9_+-]{2,40}:"
_IGNORED = re.compile(rf"{EMOJI_CODE}|[-‐‑–_*.。?!#\[\]()【】「」{_EMOJI}]")
_LONGEST = 80
_LEVEL = (
    r"(?:very|fairly|pretty)?\W?(?:low|medium|med|mid|moderate|high|minimal|minor|major|critical"
    r"|negligible|small|[lmh]|p\d|\d\d?(?:/\d\d?|%)?|[较很极偏]?[低中高小大][等いめ]?|中程度|一般|可控"
    r"|unlikely|no|none really|不大|基本没有|ほぼなし)"
)
_RATING = re.compile(
    rf"(?i)(?:{EMOJI_CODE}|\W)*+(?:{_LEVEL}(?:(?:\W|\sto\s){_LEVEL})?\s?(?:risk|风险|リスク)?)?\W*+"
)


class Words:
    """Meanings, each with its spellings separated by bars."""

    def __init__(self, **spellings: str) -> None:
        self._spellings = {meaning: words.split("|") for meaning, words in spellings.items()}
        self._meanings = {
            _key(word): meaning for meaning, words in self._spellings.items() for word in words
        }

    def __iter__(self) -> Iterator[str]:
        return iter(self._spellings)

    def meaning(self, typed: str) -> str | None:
        return self._meanings.get(_key(typed)) if len(typed) <= _LONGEST else None

    def is_written(self, typed: str) -> bool:
        """Whether this is a spelling that we write, and no mere synonym."""
        words = self._spellings.get(self.meaning(typed) or "", [])
        return _key(typed) in map(_key, words[: len(Language)])

    def spelling(self, meaning: str, language: Language) -> str:
        """A meaning that is not ours, from a faulty draft, is spelt as it is."""
        words = self._spellings.get(meaning)
        return words[list(Language).index(language)] if words else meaning


@lru_cache(maxsize=16384)  # one word is looked up in many vocabularies
def _key(word: str) -> str:
    return _IGNORED.sub("", folded(word)).replace("&", "and")


def is_rating(text: str) -> bool:
    """Whether the text only says how great a risk is: `low`, `P1`, `🟡 medium-high`."""
    return len(text) < 40 and _RATING.fullmatch(text) is not None


HEADINGS = Words(
    goal="Goal|目标|目標|Goals|Objective|目的|ゴール",
    non_goals="Non-goals|非目标|対象外|Non-goal|Out of scope|Not|非目標|不做|不做的事|范围外"
    "|やらないこと|非ゴール|スコープ外",
    constraints="Constraints|约束|制約|Constraint|约束条件|約束|限制|限制条件|制約条件|制約事項",
    options="Options|方案|選択肢|Option|Alternatives|方案比较|方案对比|备选方案|候选方案|可选方案"
    "|选项|選項|候補|代替案|オプション",
    choice="Choice|选择|選択|Chosen|Chosen option|Decision|选定|选定方案|选中|选中方案|所选方案"
    "|决定|决策|選擇|選定|決定|採用|採用案",
    tasks="Tasks|任务|タスク|Task|Steps|任务列表|步骤|任務|作業|手順",
    verification="Verification|验证|検証|Verifications|Validation|验收|驗證|検証方法",
    assessment="Assessment|评估|評価|评价|評估|アセスメント",
)
OTHER_HEADINGS = Words(
    background="Background|背景|背景|Context|Problem|Problem statement|Motivation|Why|Introduction"
    "|Context and problem statement|Background and context|Current state|现状|問題背景|问题背景"
    "|経緯|現状|背景と課題",
    rollback="Rollback|回滚|ロールバック|Backout|Revert|Fallback|回退|回滾|切り戻し|切戻し",
    risks="Risks|风险|リスク|Risk|Concerns|風險|风险点|懸念|懸念点|懸念事項",
    open_questions="Open questions|待定问题|未決事項|Open question|Questions|Open issues|Unknowns"
    "|Unresolved questions|待确认|待讨论|待定事项|开放问题|遗留问题|未解决问题|未解決|要確認"
    "|確認事項|検討事項|未決定事項",
    notes="Notes|备注|メモ|Note|備考|備註|補足",
    aside="Timeline|Schedule|Appendix|References|Links|Resources|Stakeholders|Attendees"
    "|Participants|Assumptions|FAQ|Budget|Glossary|Related|Comments|Consequences|Approvals"
    "|排期|时间线|附录|参考|参考资料|相关文档|参会人|预算|スケジュール|参考資料|体制|関係者|予算",
    summary="Summary|Overview|TL;DR|Abstract|概述|概要|摘要|简介",
    scope="In scope|Scope|In|范围|范围内|範圍|要做|做什么"
    "|対象|対象範囲|スコープ|スコープ内|やること",
    goal="Objectives|Aim|Purpose|狙い|ねらい",
    non_goals="Not doing|Not in scope|Won't do|Won’t do|Will not do|Not included|Exclusions|Out"
    "|What we're not doing|What we’re not doing|What we are not doing|不做什么|不包含|不包括"
    "|不涉及|暂不做|不在范围内|範囲外|対象外範囲|非対象",
    constraints="Requirements|Limits|Limitations|Guardrails|Decision drivers|要求|前提条件|要件",
    options="Approaches|Pros and cons of the options|备选|方案选型|比較|比較案|検討案|候補案"
    "|検討した案|対応案|案",
    choice="Recommendation|Recommended|Decision outcome|Outcome|Conclusion|Verdict|Decided"
    "|Chosen approach|Recommended approach|结论|結論|推荐|推荐方案|最终方案|建议|決定事項|方針"
    "|推奨案",
    tasks="Next steps|Action items|Actions|To do|To-dos|Plan|Implementation|Execution|Rollout"
    "|Work|Work items|Milestones|Procedure|待办|待办事项|行动项|分工|计划|实施|执行|下一步|里程碑"
    "|实现|実施|実装|作業項目|作業内容|アクションアイテム|ネクストアクション|進め方",
    verification="Testing|Test|Tests|Verify|Checks|QA|Acceptance|Success|How to verify|How to test"
    "|How we'll verify|How we’ll verify|How we verify|How we'll test|How we’ll test"
    "|How we'll know|How we’ll know|测试|測試|怎么验证|如何验证|テスト|確認|動作確認"
    "|受け入れ基準|受け入れ条件",
)
"""Optional sections, and everyday words that are a heading only where they look like one."""
PROPERTIES = Words(
    any="owner|author|authors|status|date|created|created by|updated|last updated|last edited"
    "|reviewers|approver|driver|team|tags|priority|due|deadline|version|负责人|作者|状态|日期"
    "|创建时间|更新时间|担当|担当者|作成者|作成日|更新日|ステータス"
)
FIELD_HEADINGS = Words(
    goal="Goal and non-goals|目标与非目标|目標と対象外|Goals and non-goals|目标和非目标",
    options="Options and choice|方案与选择|選択肢と採用案|方案和选择|選択肢と選択",
    verification="Verification and assessment|验证与评估|検証と評価|验证和评估",
)
"""The labels of the form's fields that hold two sections, each meaning the first."""
OPTION_LABELS = Words(
    pros="pros|优点|利点|pro|advantages|优势|好处|優點|長所|メリット|upside|upsides|benefits|good",
    cons="cons|缺点|欠点|con|disadvantages|代价|劣势|缺點|短所|デメリット|downside"
    "|downsides|drawbacks|bad|坏处|不足",
)
OPTION_LABEL = re.compile(r"(?i)^\**+option\**+[:：]\**+\s*+")
"""It may stand before each option's name, before the choice, or in any prose."""
CHOICE_LABELS = Words(
    chosen="chosen|选定|採用|choice|option|选择|选中|方案|選定|選択|chosen option",
    reason="reason|理由|理由|because|why|原因|rationale",
)
TASK_LABELS = Words(
    after="after|依赖|依存|depends on|depends|dependencies|needs|依赖于|前置|前置任务|依賴|之后"
    "|前提|依存先|依存関係|先行|先行タスク|blocked by|dependency|deps",
    fails_if="fails if|失败原因|失敗条件|fail if|fails when|may fail if|risk|risks|失败条件"
    "|失败情形|可能失败|可能的失败原因|风险|失敗原因|失敗要因|失敗する場合|リスク"
    "|could fail if|what could go wrong|failure mode|failure modes|风险点|風險|懸念|懸念点",
    done_when="done when|完成判定|完了条件|done|done if|完成条件|完成标准|验收标准"
    "|完成條件|完成標準|完了基準|完了判定|success criteria|acceptance criteria|acceptance"
    "|definition of done|DoD|exit criteria|done criteria|验收|验收条件|驗收|受け入れ条件"
    "|受け入れ基準|受入条件|完了の定義",
    artifacts="artifacts|产物|成果物|artifact|artefacts|artefact|deliverables|产出|产出物|交付物"
    "|deliverable",
    status="status|状态|状態|狀態|ステータス",
    owner="owner|负责人|担当|owners|assignee|assigned to|who|DRI|responsible|责任人|执行人|負責人"
    "|担当者",
    due="due|截止|期限|due date|deadline|due by|ETA|target date|截止日期|截止时间|完成时间|DDL|期日"
    "|締切|締め切り|納期",
    details="details|详情|詳細|description|notes|note|描述|说明|备注|説明|備考|メモ",
    steps="steps|步骤|手順|subtasks|子任务|サブタスク",
    proof="verify|verification|validation|test|验证|検証|確認",
)
OPTIONAL_LABELS = ("owner", "due", "details", "steps", "proof")
"""Such a word may also be a task's id."""
COLUMNS = Words(
    id="id|#|no|key|task id|序号|编号|番号|項番",
    name="task|tasks|title|name|action|action item|item|what|step|work|activity|summary|task name"
    "|option|options|approach|alternative|任务|事项|任务名称|内容|名称|工作项|方案|选项|タスク|作業"
    "|作業内容|項目|タスク名|案|選択肢",
    check="check|test|how|method|scenario|test case|验证|验证项|验证方法|检查项|検証|確認内容"
    "|確認方法|確認項目",
    due="when|date|by|时间|日期|日付",
)
VERIFICATION_LABELS = Words(
    expect="expect|预期|期待結果|expected|expects|expected result"
    "|预期结果|期望|期望结果|預期|期待|期待値|expected outcome|pass if|pass criteria"
    "|想定結果|合格基準|通过标准"
)
ASSESSMENT_LABELS = Words(
    reversible="reversible|可逆|可逆|reversibility|可逆性|是否可逆|可回滚|元に戻せる|可否回滚|能否回滚"
    "|切り戻し可否",
    confidence="confidence|置信度|確信度|信心|把握|信頼度|自信|確度|confidence level|自信度",
)
KINDS = Words(
    hard="hard|硬性|必須|must|硬|硬约束|硬性约束|必须|ハード|ハード制約"
    "|hard constraint|hard constraints|必須条件",
    soft="soft|软性|希望|should|软|软约束|软性约束|軟|軟性|ソフト|ソフト制約|推奨|任意"
    "|soft constraint|soft constraints|nice to have|希望条件",
    undecided="hard/soft|硬性/软性|必須/希望",
)
STATUSES = Words(
    pending="pending|待办|未着手|todo|未开始|待处理|not started|open|planned|blocked|未対応"
    "|未完了|未完成",
    in_progress="in_progress|进行中|進行中|started|doing|作業中|WIP|in review|対応中",
    completed="completed|已完成|完了|complete|done|完成|finished|済|済み|対応済み",
    skipped="skipped|已跳过|スキップ|跳过|cancelled|canceled|dropped|已取消|中止",
)
HELD_UP = Words(any="blocked|in review")
"""These say more than the status that they are read as."""
ANSWERS = Words(
    yes="yes|是|はい|y|true|yep|yeah|可逆|可以|可|可能|是的|能|可回滚|あり|有り|できる|戻せる",
    no="no|否|いいえ|n|false|nope|不可逆|不是|不可以|不可|不能|不可回滚|なし|無し|できない|不可能|戻せない",
)
CONFIDENCES = Words(
    high="high|高|高|高い|very high|fairly high|pretty high|较高|很高|偏高|比较高|高め|やや高い",
    medium="medium|中|中|med|moderate|中等|一般|适中|中程度|中くらい|普通",
    low="low|低|低|低い|very low|fairly low|较低|很低|偏低|比较低|低め|やや低い",
)
SCOPES = Words(
    all="all|全部|全体|overall|all tasks|everything|whole plan|整体|全局|所有|整體|すべて|全て"
)
NOTHING = Words(
    none="none|无|なし|nothing|n/a|na|nil|not applicable|none known|没有|暂无|不适用|無|無し"
    "|ない|特になし|特にない|該当なし|ありません|-|—|/",
    later="TBD|待定|未定|unknown|to be decided|待补充",
)

BOXES = {"pending": " ", "in_progress": "~", "completed": "x", "skipped": "-"}
"""What stands in a task's checkbox."""
