import os
import shlex

import pytest

CASES = {
    "search x --root nowhere": "not_found",
    "search x --root README.md": "bad_root",
    "search x --root ~": "bad_root",
    "search ' '": "empty_query",
    f"search {'x' * 100_001}": "query_too_long",
    "search x -k -1": "bad_argument",
    "search x -k many": "bad_argument",
    f"search tally --max-tokens {10**400}": "bad_argument",
    "search x --language klingon": "unknown_language",
    "search x --kind gadget": "unknown_kind",
    "search x --repo nobody": "unknown_repository",
    "search x --repo ..": "unknown_repository",
    "search x --repo a --all": "bad_argument",
    "search \udcff": "bad_argument",
    "search": "bad_argument",
    "serach x": "bad_argument",
    "outline missing.py": "not_found",
    "outline ../../elsewhere.py": "outside_root",
    "outline private/notes.py": "not_indexed",
    "outline README.md --depth 0": "bad_argument",
    "status --why missing.py": "not_found",
    "index nowhere": "not_found",
    "index --name '*'": "bad_name",
    "index --exclude \udcff": "bad_argument",
    "jobs 123": "unknown_job",
    "jobs --cancel": "bad_argument",
    "repos remove nobody": "unknown_repository",
    "repos rename a": "bad_argument",
    "serve --tools all": "bad_argument",
    "serve --root nowhere": "not_found",
}


def assert_one_line(run, code):
    assert (run.status, run.out) == (2, "")
    assert run.err.startswith(f"error ({code}): ") and run.err.count("\n") == 1


@pytest.mark.parametrize("line", CASES, ids=lambda line: ascii(line[:40]))
def test_a_bad_argument(command, line):
    assert_one_line(command(*shlex.split(line)), CASES[line])
    if not line.startswith("serve"):
        failure = command(*shlex.split(line), "--json").json
        assert (failure["success"], failure["status"], failure["code"]) == (False, "error", CASES[line])
        assert failure["error"] and failure["hint"]


@pytest.mark.parametrize("setting", ["WORKERS=x", "BUDGET=0", "EMBEDDINGS=magic", "WATCH=maybe"])
def test_a_bad_setting(command, setting):
    name, value = f"CODEWHERE_{setting}".split("=")
    run = command("status", env={name: value})
    assert_one_line(run, "bad_setting")
    assert name in run.err


@pytest.mark.parametrize(
    "text", ["budget = ", "bugdet = 1", "budget = 'x'", "openai_key = 'hunter2'", "\0\1"]
)
def test_a_bad_configuration_file(command, tmp_path, text):
    (tmp_path / "config.toml").write_text(text)
    run = command("status", env={"CODEWHERE_HOME": str(tmp_path)})
    assert_one_line(run, "bad_setting")
    assert "config.toml" in run.err and "hunter2" not in run.err


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gbk", "cp1252"])
def test_a_configuration_file_as_editors_save_it(command, tmp_path, encoding):
    comment = "Größere Antworten für später" if encoding == "cp1252" else "限制索引中的文件数量"
    (tmp_path / "config.toml").write_bytes(f"# {comment}\r\nmax_files = 2\r\n".encode(encoding))
    for _ in range(2):  # the second run may use what the first remembered
        run = command("search", "x", env={"CODEWHERE_HOME": str(tmp_path)})
        assert_one_line(run, "too_many_files")
        assert "the limit is 2" in run.err


def test_no_project_and_no_data_folder(command, shared_machine, shop):
    assert_one_line(command("search", "x", cwd=shared_machine.home), "no_repository")
    unusable = {"CODEWHERE_HOME": str(shop.path / "README.md")}
    assert_one_line(command("search", "x", env=unusable), "storage_failed")
    doctor = command("doctor", env=unusable)
    assert doctor.status == 2 and "FAIL data_folder" in doctor.out


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a full device")
def test_output_that_cannot_be_written(shared_machine, shop):
    with open("/dev/full", "w") as full:
        run = shared_machine.run("search", "tally", cwd=shop, stdout=full)
    assert_one_line(run._replace(out=""), "output_failed")
