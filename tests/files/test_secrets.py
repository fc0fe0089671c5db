import ast
import base64
import json
import random
import string
import textwrap

import pytest

from codewhere.files.secrets import MASK, mask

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


@pytest.mark.parametrize(
    "form",
    """\
API_KEY = "§"
token: Final[str] = b'§'
connect(password='§', port=1)
os.environ["DB_PASS"] = "§"
os.getenv("APP_SECRET", "§")
SECRET_KEY = (¶    "§"¶)
const authToken: string = `§`;
const key = process.env.API_KEY || "§"
apiKey := "§"
var clientSecret string = "§"
const TOKEN: &'static str = "§";
static char secret[] = "§";
#define API_TOKEN "§"
define('AUTH_KEY', '§');
['secret' => '§']
client.setPassword("§");
  db_password: § # live
  secret: >-¶    §
- name: API_TOKEN¶  value: §
{"accessToken":"§"}
"{\\"token\\": \\"§\\"}"
<password>§</password>
<add key="ApiKey" value="§"/>
export PGPASSWORD=§
ENV API_TOKEN §
aws_secret_access_key = §
Server=db;Pwd=§;Port=1
https://example.com/?access_token=§&page=2
run --api-key §
postgres://shop:§@db/shop
curl -H "Authorization: Bearer §"
{"Authorization": "Basic §"}""".splitlines(),
)
def test_a_secret_is_masked_in_any_syntax(form):
    form = form.replace("¶", "\n")
    assert mask(form.replace("§", noise(32))).text == form.replace("§", MASK)


@pytest.mark.parametrize("form", ['password = "§"', "DB_PASSWORD: §", "redis://:§@cache"])
@pytest.mark.parametrize("password", ["Summer2024", "tr0ub4dor&3", "p@ssw0rd!x"])
def test_passwords_that_people_choose(form, password):
    assert mask(form.replace("§", password)).text == form.replace("§", MASK)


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
    assert mask("\n".join(lines)).text.count(f'"{MASK}"') >= 495


@pytest.mark.parametrize(
    "code",
    """\
password = request.form["password"]
token_type = "access_token"
password = base64Encode2(value)
secret = settings.OAUTH2_SECRET_V2
token: OAuth2PasswordBearer
api_key = "${API_KEY_2024}"
api_key = "your-api-key-123"
password_field = "new_password1"
PASSWORD_HASHER = "hashers.PBKDF2SHA1Hasher"
cache_key = "d41d8cd98f00b204e9800998ecf8427e"
commit = "da39a3ee5e6b4b0d3255bfef95601890afd80709"
apiKeyHint: '留空表示保持当前密钥。'
fail("Invalid token ".concat($0));
{"a.py": "pass", "b2_x9_q7.py": "fail"}
SelectToken("$..[?(@.size>10)]")
TOKEN_CHARACTERS = "[A-Za-z0-9._~+/-]+=*"
TOKEN_MASK = 0x1F2E3D4C5B6A7988
url = "?password="+password1+"&a"
url = f"postgres://{user}:{password}@db"
class="sk-fading-circle-container-large"
headers = {"Authorization": "Bearer " + token}
if line == "-----BEGIN PRIVATE KEY-----": return parse(line)""".splitlines(),
)
def test_ordinary_code_is_untouched(code):
    assert mask(code) == (code, [])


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
    assert mask(source) == (expected, ["private_key"])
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
        " ",
    ],
)
def test_repetition_takes_no_quadratic_time(piece):
    # At this size a quadratic rule would run for minutes.
    text = 'password="' + piece * (200_000 // len(piece)) + '"\nend'
    assert mask(text).text.endswith("\nend")
