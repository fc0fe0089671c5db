"""Settings, from the environment and the user's `config.toml`; never from a repository."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from codewhere.errors import CodewhereError

PREFIX = "CODEWHERE_"
ENVIRONMENT_ONLY = frozenset({"http_key", "openai_key", "qdrant_key", "neo4j_password"})
DEFAULT_BUDGET = 2000
BYTES_PER_TOKEN = 3.9  # It is just under 4, so that the default budget stays below 8,000 bytes.
SWITCHES = {"on": True, "yes": True, "off": False, "no": False}

Count = Annotated[int, Meta(ge=1)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Each field is `CODEWHERE_<NAME>` in the environment, or `<name>` in `config.toml`."""

    home: Annotated[str, Meta(description="The data folder. If set, it also holds `config.toml`.")]
    root: Annotated[str, Meta(description="The folder to index when `--root` is not given.")] = ""
    embeddings: Annotated[
        str,
        Meta(
            description="`local`, `local:MODEL_OR_FOLDER`, `ollama:MODEL`, `openai:MODEL` or `off`.",
            pattern=r"^(off|local|(local|ollama|openai):.+)$",
        ),
    ] = "local"
    reranker: Annotated[str, Meta(description="A cross-encoder's name or folder.")] = ""
    openai_url: Annotated[str, Meta(description="The base URL of an OpenAI-compatible service.")] = ""
    openai_key: Annotated[str, Meta(description="That service's key. Environment only.")] = ""
    allow_remote: Annotated[
        bool, Meta(description="Must be `1` before code goes to an address that is not loopback.")
    ] = False
    qdrant_url: Annotated[
        str, Meta(description="The team's Qdrant: its HTTP address, or a folder for the local mode.")
    ] = ""
    qdrant_key: Annotated[str, Meta(description="Its API key. Environment only.")] = ""
    neo4j_uri: Annotated[str, Meta(description="The team's Neo4j: its Bolt address.")] = ""
    neo4j_user: Annotated[str, Meta(description="Its user.")] = "neo4j"
    neo4j_password: Annotated[str, Meta(description="That user's password. Environment only.")] = ""
    publish: Annotated[
        bool, Meta(description="`1` writes named repositories to those stores. Unset, they are only read.")
    ] = False
    http_key: Annotated[
        str, Meta(description="The bearer key for HTTP; made and stored if unset. Environment only.")
    ] = ""
    http_hosts: Annotated[
        str, Meta(description="Comma-separated names by which clients or a proxy reach the HTTP server.")
    ] = ""
    indexer_image: Annotated[
        str, Meta(description="If set, containers of this image index the folders of the Docker host.")
    ] = ""
    indexer_folders: Annotated[
        str, Meta(description="Comma-separated folders of the Docker host that they may index.")
    ] = ""
    indexer_network: Annotated[str, Meta(description="The Docker network that they join.")] = "bridge"
    indexer_volume: Annotated[str, Meta(description="A Docker volume for their data folder.")] = ""
    max_files: Annotated[Count, Meta(description="A root with more files is refused.")] = 500_000
    max_file_bytes: Annotated[Count, Meta(description="Larger files are skipped and counted.")] = 8 << 20
    languages: Annotated[
        tuple[tuple[str, str], ...],
        Meta(description="Globs and their languages: a table, or `GLOB=LANGUAGE` with commas between."),
    ] = ()
    workers: Annotated[
        int, Meta(ge=0, description="Worker processes; 0 goes by the CPUs and memory available.")
    ] = 0
    batch_size: Annotated[int, Meta(ge=0, description="Texts embedded at once; 0 goes by the model.")] = 0
    budget: Annotated[Count, Meta(description="The default `max_tokens` of a search.")] = DEFAULT_BUDGET
    watch: Annotated[bool, Meta(description="Whether the server watches for changes: `on` or `off`.")] = True

    def __repr__(self) -> str:
        return f"Settings(home={self.home!r})"  # Keys must not reach a log.

    @property
    def data(self) -> Path:
        return Path(self.home)


def load_settings(environment: Mapping[str, str] = os.environ) -> Settings:
    """Read and check the settings. The environment wins over the file."""
    home = environment.get(PREFIX + "HOME")
    if home:
        config_folder = os.path.expanduser(home)
    else:
        import platformdirs

        home = platformdirs.user_data_dir("codewhere", appauthor=False)
        config_folder = platformdirs.user_config_dir("codewhere", appauthor=False)
    config = Path(config_folder, "config.toml")
    written = _read_config(config)
    given = {name: (value, f"`{name}` in {config}") for name, value in written.items()}
    for name in Settings.__struct_fields__:
        if value := environment.get(PREFIX + name.upper(), "").strip():
            given[name] = (value, PREFIX + name.upper())
    values = {name: _checked(name, value, source) for name, (value, source) in given.items()}
    values["home"] = os.path.abspath(os.path.expanduser(values.get("home", home)))
    return Settings(**values)


def environment_of(settings: Settings, prefixes: tuple[str, ...]) -> dict[str, str]:
    """The variables that give another process those settings whose names have these prefixes."""
    values = msgspec.structs.asdict(settings).items()
    return {
        PREFIX + name.upper(): str(int(value) if isinstance(value, bool) else value)
        for name, value in values
        if name.startswith(prefixes) and value != ""
    }


def _read_config(path: Path) -> dict[str, Any]:
    if not os.path.isfile(path):
        return {}
    import tomllib

    from codewhere.decoding import decode_unicode

    try:
        values = tomllib.loads(decode_unicode(path.read_bytes()))
    except (OSError, ValueError) as error:
        raise CodewhereError("bad_setting", f"Cannot read {path}: {error}.", "Fix or remove it.") from None
    for name, value in values.items():
        if "\ufffd" in str(value):
            raise CodewhereError("bad_setting", f"`{name}` in {path} is not Unicode.", "Save it as UTF-8.")
        if name in ENVIRONMENT_ONLY:
            raise CodewhereError(
                "bad_setting",
                f"{path} holds `{name}`, but keys come from the environment only.",
                f"Remove it and set {PREFIX}{name.upper()}.",
            )
        if name not in Settings.__struct_fields__:
            known = ", ".join(field for field in Settings.__struct_fields__ if field not in ENVIRONMENT_ONLY)
            raise CodewhereError("bad_setting", f"{path} has no setting `{name}`.", f"Use one of: {known}.")
    return values


def _pairs(table: object) -> object:
    if isinstance(table, str):
        return [[word.strip() for word in pair.rsplit("=", 1)] for pair in table.split(",")]
    return list(table.items()) if isinstance(table, dict) else table


def _checked(name: str, value: object, source: str) -> Any:
    annotation = Settings.__annotations__[name]
    if annotation.__origin__ is bool and isinstance(value, str):
        value = SWITCHES.get(value.lower(), value)
    try:
        return msgspec.convert(_pairs(value) if name == "languages" else value, annotation, strict=False)
    except msgspec.ValidationError:
        limits, description = annotation.__metadata__[0], annotation.__metadata__[-1].description
        number = f"a whole number from {limits.ge or 0}"
        wanted = {int: number, bool: "`on` or `off`"}.get(annotation.__origin__, "another value")
        raise CodewhereError(
            "bad_setting", f"{source} cannot be {value!r}.", f"Give {wanted}, or unset it. {description}"
        ) from None
