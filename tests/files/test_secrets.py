import ast
import base64
import json
import random
import string
import textwrap

import pytest
from secret_forms import ANY_VALUE, LOOK_ALIKES, RANDOM_VALUE, WHOLE_VALUE

from codewhere.files.secrets import MASK, mask
from codewhere.files.text import to_text
from codewhere.index.derive import source_of
from codewhere.syntax.analysis import analyze
from codewhere.syntax.detect import language_of, role_of

ALPHANUMERIC = string.ascii_letters + string.digits


def noise(length, alphabet=ALPHANUMERIC, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


TOKENS = {
    "aws_key": "AK" + "IA" + noise(16).upper(),
    "github_token": "gh" + "p_" + noise(36),
    "gitlab_token": "gl" + "pat-" + noise(20),
    "slack_token": "xo" + "xb-1234567890-" + noise(24),
    "stripe_key": "sk" + "_live_" + noise(24),
    "model_api_key": "sk" + "-proj-" + noise(60),
    "google_key": "AI" + "za" + noise(35),
    "registry_token": "np" + "m_" + noise(36),
    "sendgrid_key": "S" + "G." + noise(22) + "." + noise(43),
    "jwt": ".".join(["ey" + "J" + noise(20), "ey" + "J" + noise(30), noise(43)]),
    "age_key": "AGE-SECRET" + "-KEY-1" + noise(58).upper(),
    "service_token": "shp" + "at_" + noise(32, "0123456789abcdef"),
    "webhook": "hooks.slack" + ".com/services/T0123/B0123/" + noise(24),
}


@pytest.mark.parametrize("rule", TOKENS)
@pytest.mark.parametrize("form", ["@", "注文 = f('@')", r'"a\n@"', "?q=a%20@&b"])
def test_provider_tokens(rule, form):
    assert mask(form.replace("@", TOKENS[rule])) == (form.replace("@", MASK), [rule])


def shown(path, text):
    source = source_of(path, text.encode())
    return to_text(source.data, source.suffix, source.language, source.is_translation).text


@pytest.mark.parametrize(("path", "form"), ANY_VALUE)
def test_a_literal_given_to_a_secret_is_masked_whatever_it_looks_like(path, form):
    for value in ("marmalade", "Summer2024", noise(32)):
        assert shown(path, form.replace("§", value)) == form.replace("§", MASK)


@pytest.mark.parametrize(("path", "form"), RANDOM_VALUE)
def test_elsewhere_only_a_generated_value_is_masked(path, form):
    assert shown(path, form.replace("§", noise(32))) == form.replace("§", MASK)
    if "access_token" not in form:
        assert MASK not in shown(path, form.replace("§", "marmalade"))


@pytest.mark.parametrize(("path", "form"), WHOLE_VALUE)
def test_no_part_of_a_password_is_left(path, form):
    for value in (
        "tr0ub4dor&3",
        "p@ss,w0rd;(x)#!",
        "blue horse staple",
        "Grüße2024",
        "пароль2024",
        "735102",
        "TOPSECRET",
    ):
        assert shown(path, form.replace("§", value)) == form.replace("§", MASK)


@pytest.mark.parametrize(("path", "text"), LOOK_ALIKES)
def test_look_alikes_stay(path, text):
    assert shown(path, text) == text


def test_masked_code_has_the_same_symbols():
    for path, form in ANY_VALUE:
        text = form.replace("§", "Summer2024")
        language = language_of(path)
        before, after = (analyze(version, language) for version in (text, shown(path, text)))
        if role_of(language) == "code":
            assert [symbol.name for symbol in after.symbols] == [symbol.name for symbol in before.symbols]
            assert after.has_errors <= before.has_errors


def test_the_same_bytes_are_a_label_in_one_file_and_a_secret_in_another(machine):
    text = '{"password": "Nenosiri"}\n'
    project = machine.project({"locales/sw.json": text, "config.json": text})
    found = machine.run("search", "password", cwd=project).out
    assert found.count("Nenosiri") == found.count(MASK) == 1


@pytest.mark.parametrize(
    ("alphabet", "length"),
    [
        (ALPHANUMERIC, 20),
        (ALPHANUMERIC + "+/", 40),
        (ALPHANUMERIC + "-_", 32),
        (string.ascii_letters, 32),
        (string.ascii_uppercase + "234567", 32),
        (string.ascii_lowercase + string.digits, 24),
        ("0123456789abcdef", 32),
        (string.ascii_lowercase + string.digits + "!@#$%^&*(-_=+)", 50),
    ],
)
def test_random_values_are_hardly_ever_missed(alphabet, length):
    lines = [f'SECRET_KEY = "{noise(length, alphabet, seed)}"' for seed in range(500)]
    assert mask("\n".join(lines), "python").text.count(f'"{MASK}"') >= 495


BODY = textwrap.wrap(base64.b64encode(random.Random(1).randbytes(200)).decode(), 64)
PEM = ["-----BEGIN RSA PRIVATE" + " KEY-----", *BODY, "-----END RSA PRIVATE" + " KEY-----"]


@pytest.mark.parametrize(
    "literal",
    [
        '"""' + "\n    ".join(PEM) + '"""',
        json.dumps("\n".join(PEM)),
        json.dumps(" ".join(PEM)),
        "(" + " +\n".join(json.dumps(line + "\r\n") for line in PEM) + ")",
    ],
    ids=["block", "escapes", "spaces", "pieces"],
)
def test_private_keys_go_and_the_code_still_parses(literal):
    source = f"pem = {literal}\nname = 'shop'\n"
    expected = source
    for line in BODY:
        expected = expected.replace(line, MASK)
    assert mask(source, "python") == (expected, ["private_key"])
    assert len(ast.parse(expected).body) == 2


@pytest.mark.parametrize(
    "piece",
    [
        "key=",
        "token='",
        "pass",
        "://a:",
        "-eyJa1B",
        "PRIVATE KEY----- ",
        "authorization ",
        "secret=${",
        "A1",
        "password: ",
        "mysql -",
        "/*",
        '\\"',
        " ",
    ],
)
def test_repetition_takes_no_quadratic_time(piece):
    # At this size a quadratic rule would run for minutes.
    text = 'password="' + piece * (100_000 // len(piece)) + '"\nend'
    for language in ("yaml", "javascript"):
        assert mask(text, language).text.endswith("\nend")
