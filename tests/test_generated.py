from bot.settings import Settings
from core.service.settings import ServiceSettings
from tests.generated import ROOT, generated
from tests.reference import GROUPS


def test_the_generated_files_are_up_to_date():
    stale = [path for path, text in generated().items() if (ROOT / path).read_text("utf-8") != text]
    assert stale == [], "run `python -m tests.generated`"


def test_the_settings_page_leaves_no_group_out():
    assert {*Settings.__bases__[1:], *ServiceSettings.__bases__} <= set(GROUPS.values())
