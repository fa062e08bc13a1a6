import pytest
from pydantic import ValidationError

from core.council.units import Unit
from core.prompts.prompt import ModelKind

SHARED = {"MAGI_MODEL": "big", "MAGI_BASE_URL": "http://127.0.0.1:1/v1", "MAGI_API_KEY": "shared"}


def test_a_key_alone_does_not_choose_a_hosted_model(settings):
    read = settings(OPENAI_API_KEY="ambient", OPENAI_BASE_URL="not even an address")
    assert {read.endpoint(unit).kind for unit in (None, *Unit)} == {ModelKind.EMBEDDED}


def test_openai_names_serve_where_ours_are_unset(settings):
    read = settings(MAGI_MODEL="big", OPENAI_BASE_URL="http://127.0.0.1:2", OPENAI_API_KEY=" k\n")
    endpoint = read.endpoint(Unit.CASPER)
    assert (endpoint.base_url, endpoint.api_key) == ("http://127.0.0.1:2", "k")
    assert (endpoint.url_setting, endpoint.key_setting) == ("OPENAI_BASE_URL", "OPENAI_API_KEY")


def test_our_key_in_a_file_beats_an_openai_key_in_the_environment(settings, tmp_path):
    (tmp_path / ".env").write_text("MAGI_API_KEY=ours\n")
    group = type(settings(OPENAI_API_KEY="ambient"))
    assert group(_env_file=tmp_path / ".env").endpoint().api_key == "ours"


def test_a_unit_inherits_what_it_does_not_set(settings):
    read = settings(**SHARED, MAGI_CASPER_MODEL="small", MAGI_CASPER_TEMPERATURE=0)
    casper = read.endpoint(Unit.CASPER)
    assert (casper.model, casper.api_key, casper.temperature) == ("small", "shared", 0)
    assert read.endpoint(Unit.MELCHIOR).model == "big"
    assert "shared" not in repr(casper) + repr(read.api_key)


def test_weights_are_absent_until_one_is_set(settings):
    assert settings().weights is None
    assert list(settings(MAGI_BALTHASAR_WEIGHT=2.5).weights.values()) == [1, 2.5, 1]


@pytest.mark.parametrize(
    ("env", "named"),
    [
        ({"MAGI_BASE_URL": "localhost:11434"}, "MAGI_BASE_URL"),
        ({"MAGI_CASPER_BASE_URL": "http://localhost:port"}, "MAGI_CASPER_BASE_URL"),
        ({"MAGI_API_KEY": "“shared”"}, "MAGI_API_KEY"),
        ({f"MAGI_{unit.name}_WEIGHT": 0 for unit in Unit}, "MAGI_MELCHIOR_WEIGHT"),
        ({"MAGI_CASPER_WEIGHT": "nan"}, "casper_weight"),
        ({"MAGI_TIMEOUT": 0}, "timeout"),
        ({"MAGI_MAX_CALLS": 0}, "max_calls"),
    ],
)
def test_a_wrong_setting_is_named_and_no_key_is_shown(settings, env, named):
    with pytest.raises(ValidationError, match=named) as raised:
        settings(**SHARED | env)
    assert "shared" not in str(raised.value)
