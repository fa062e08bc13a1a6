"""The notation's words. The first three spellings are the ones written: en, zh and ja."""

import re
from collections.abc import Iterator

from core.locales import Language
from core.method.text import folded

_EMOJI = r"\u2300-\u23ff\u2600-\u27bf\u2b00-\u2bff\U0001f300-\U0001faff"
_IGNORED = re.compile(rf"[-‐‑–_*.。?!#\[\]()【】「」{_EMOJI}]")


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
        return self._meanings.get(_key(typed))

    def is_written(self, typed: str) -> bool:
        """Whether this is a spelling that we write, and no mere synonym."""
        words = self._spellings.get(self.meaning(typed) or "", [])
        return _key(typed) in map(_key, words[: len(Language)])

    def spelling(self, meaning: str, language: Language) -> str:
        """A meaning that is not ours, from a faulty draft, is spelt as it is."""
        words = self._spellings.get(meaning)
        return words[list(Language).index(language)] if words else meaning


def _key(word: str) -> str:
    return _IGNORED.sub("", folded(word)).replace("&", "and")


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
FIELD_HEADINGS = Words(
    goal="Goal and non-goals|目标与非目标|目標と対象外|Goals and non-goals|目标和非目标",
    options="Options and choice|方案与选择|選択肢と採用案|方案和选择|選択肢と選択",
    verification="Verification and assessment|验证与评估|検証と評価|验证和评估",
)
"""The labels of the form's fields that hold two sections, each meaning the first."""
OPTION_LABELS = Words(
    pros="pros|优点|利点|pro|advantages|优势|好处|優點|長所|メリット",
    cons="cons|缺点|欠点|con|disadvantages|代价|劣势|缺點|短所|デメリット",
)
CHOICE_LABELS = Words(
    chosen="chosen|选定|採用|choice|option|选择|选中|方案|選定|選択",
    reason="reason|理由|理由|because|why|原因",
)
TASK_LABELS = Words(
    after="after|依赖|依存|depends on|depends|dependencies|needs|依赖于|前置|前置任务|依賴|之后"
    "|前提|依存先|依存関係|先行タスク",
    fails_if="fails if|失败原因|失敗条件|fail if|fails when|may fail if|risk|risks|失败条件"
    "|失败情形|可能失败|可能的失败原因|风险|失敗原因|失敗要因|失敗する場合|リスク",
    done_when="done when|完成判定|完了条件|done|done if|完成条件|完成标准|验收标准"
    "|完成條件|完成標準|完了基準|完了判定",
    artifacts="artifacts|产物|成果物|artifact|artefacts|artefact|deliverables|产出|产出物|交付物",
    status="status|状态|状態|狀態|ステータス",
)
VERIFICATION_LABELS = Words(
    expect="expect|预期|期待結果|expected|expects|expected result"
    "|预期结果|期望|期望结果|預期|期待|期待値"
)
ASSESSMENT_LABELS = Words(
    reversible="reversible|可逆|可逆|reversibility|可逆性|是否可逆|可回滚|元に戻せる",
    confidence="confidence|置信度|確信度|信心|把握|信頼度|自信|確度",
)
KINDS = Words(
    hard="hard|硬性|必須|must|硬|硬约束|硬性约束|必须|ハード|ハード制約"
    "|hard constraint|hard constraints|必須条件",
    soft="soft|软性|希望|should|软|软约束|软性约束|軟|軟性|ソフト|ソフト制約|推奨|任意"
    "|soft constraint|soft constraints|nice to have|希望条件",
    undecided="hard/soft|硬性/软性|必須/希望",
)
STATUSES = Words(
    pending="pending|待办|未着手|todo|未开始|待处理",
    in_progress="in_progress|进行中|進行中|started|doing|作業中",
    completed="completed|已完成|完了|complete|done|完成",
    skipped="skipped|已跳过|スキップ|跳过",
)
ANSWERS = Words(
    yes="yes|是|はい|y|true|可逆|可以|可|可能|是的|能|可回滚|あり|有り|できる|戻せる",
    no="no|否|いいえ|n|false|不可逆|不是|不可以|不可|不能|不可回滚|なし|無し|できない|不可能|戻せない",
)
CONFIDENCES = Words(
    high="high|高|高|高い|very high|fairly high|较高|很高|偏高|比较高|高め|やや高い",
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
