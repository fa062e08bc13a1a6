import ssl

import pytest

from core.ledger.postgres_url import connect_arguments, unhonoured

ADDRESS = "postgresql://me:p%40ss@db.test/magi?"


@pytest.mark.parametrize(
    ("pasted", "given"),
    [
        ("sslmode=require&channel_binding=require", "sslmode=require"),
        ("sslmode=prefer&channel_binding=require", "sslmode=require"),
        ("sslmode=verify-ca&channel_binding=require", "sslmode=verify-ca"),
        ("ssl=true&options=endpoint%3Dep-1", "options=endpoint%3Dep-1&sslmode=require"),
        ("sslmode=verify-full&sslrootcert=ca.pem", "sslmode=verify-full&sslrootcert=ca.pem"),
    ],
)
def test_tls_is_never_weaker_than_the_address_asks(pasted, given):
    assert connect_arguments(ADDRESS + pasted) == {"dsn": ADDRESS + given, "timeout": 10}


@pytest.mark.parametrize("pasted", ["sslmode=verify-full", "sslrootcert=system"])
def test_the_systems_certificates_serve_where_no_others_are_named(pasted, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    context = connect_arguments(ADDRESS + pasted)["ssl"]
    assert (context.check_hostname, context.verify_mode) == (True, ssl.CERT_REQUIRED)


def test_the_operator_is_told_that_channel_binding_is_lacking():
    assert "verify-full" in unhonoured(f"{ADDRESS}sslmode=require&channel_binding=require")
    assert not unhonoured(f"{ADDRESS}sslmode=verify-full&channel_binding=require")
