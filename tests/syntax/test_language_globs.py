import pytest

from codewhere.errors import CodewhereError

TASKS = {"jobs/bake.task": "def heat():\n    pass\n", "jobs/notes.task": "def cool():\n    pass\n"}


def test_the_languages_setting_applies_to_files_that_are_already_indexed(machine):
    project = machine.project(TASKS)

    def languages():
        with machine.engine(project) as engine:
            return {hit.path: hit.language for hit in engine.search("def heat cool").results}

    assert set(languages().values()) == {"text"}
    config = machine.data / "config.toml"
    config.write_text('[languages]\n"*.task" = "py"\n"jobs/notes.*" = "Markdown"\n')
    assert languages() == {"jobs/bake.task": "python", "jobs/notes.task": "markdown"}
    config.unlink()
    assert set(languages().values()) == {"text"}


@pytest.mark.parametrize(
    ("value", "message"), [("*.task=klingon", "no language"), ("*.task", "GLOB=LANGUAGE")]
)
def test_a_bad_languages_setting_is_refused(machine, value, message):
    with pytest.raises(CodewhereError, match=message):
        machine.engine(machine.project(TASKS), env={"CODEWHERE_LANGUAGES": value}).search("heat")
