"""Names a file's language. Every search imports this, so it loads no parser."""

from functools import cache
from typing import Literal

Role = Literal["code", "prose", "data"]

# Each language's extensions. A word that starts with "/" is a whole file name.
_CODE = {
    "assembly": "asm s",
    "astro": "astro",
    "batch": "bat cmd",
    "c": "c h",
    "clojure": "clj cljs cljc",
    "cmake": "cmake /cmakelists.txt",
    "cpp": "cpp cc cxx c++ hpp hh hxx h++ ipp tpp inl cppm ixx cu cuh ino",
    "crystal": "cr",
    "csharp": "cs csx",
    "dart": "dart",
    "dockerfile": "dockerfile /dockerfile /containerfile",
    "elixir": "ex exs",
    "elm": "elm",
    "erlang": "erl hrl",
    "fish": "fish",
    "fortran": "f f90 f95 f03",
    "fsharp": "fs fsi fsx",
    "gleam": "gleam",
    "go": "go",
    "graphql": "graphql gql",
    "groovy": "groovy gradle /jenkinsfile",
    "haskell": "hs hsc",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "julia": "jl",
    "kotlin": "kt kts",
    "lisp": "lisp el scm rkt",
    "lua": "lua",
    "make": "mk mak /makefile /gnumakefile /justfile",
    "nim": "nim",
    "nix": "nix",
    "objc": "m mm",
    "ocaml": "ml mli",
    "pascal": "pas",
    "perl": "pl pm",
    "php": "php phtml",
    "powershell": "ps1 psm1",
    "protobuf": "proto",
    "python": "py pyi pyw ipynb /sconstruct /sconscript",
    "cython": "pyx pxd",
    "r": "r",
    "ruby": "rb rake gemspec ru /rakefile /gemfile /podfile /vagrantfile /fastfile /brewfile",
    "rust": "rs",
    "scala": "scala sc sbt",
    "shader": "glsl hlsl wgsl vert frag metal",
    "shell": "sh bash zsh ksh bats /.bashrc /.bash_profile /.zshrc /.profile /pkgbuild",
    "solidity": "sol",
    "sql": "sql",
    "starlark": "bzl bazel star",
    "svelte": "svelte",
    "swift": "swift",
    "tcl": "tcl",
    "terraform": "tf hcl",
    "tsx": "tsx",
    "typescript": "ts mts cts",
    "verilog": "v sv",
    "vhdl": "vhd vhdl",
    "vim": "vim",
    "visualbasic": "vb",
    "vue": "vue",
    "zig": "zig",
}
_PROSE = {
    "asciidoc": "adoc asciidoc",
    "latex": "tex",
    "markdown": "md markdown mdx mdc",
    "org": "org",
    "rdoc": "rdoc",
    "rst": "rst",
    "text": "txt",
}
_DATA = {
    "css": "css scss sass less styl",
    "csv": "csv tsv",
    "html": "html htm xhtml",
    "ini": "ini cfg conf properties /.editorconfig /.gitconfig",
    "json": "json jsonc json5 jsonl",
    "template": "erb eex heex ejs hbs mustache jinja jinja2 j2 twig liquid njk tmpl tpl haml cshtml",
    "toml": "toml /pipfile",
    "xml": "xml xsd xsl xslt svg plist csproj props targets xaml resx",
    "yaml": "yaml yml",
}
_ALIASES = {"c#": "csharp", "f#": "fsharp", "golang": "go", "node": "javascript", "objective-c": "objc"}
_INTERPRETERS = {"dash": "shell", "ash": "shell", "deno": "typescript", "luajit": "lua", "tclsh": "tcl"}
_CPP_LINE_STARTS = (b"class ", b"namespace ", b"template<", b"template <", b"public:", b"private:", b"using ")


@cache
def _by_suffix() -> dict[str, str]:
    return {word: name for name, words in (_CODE | _PROSE | _DATA).items() for word in words.split()}


def language_of(path: str, head: bytes = b"") -> str:
    """The language of the file at `path`, whose content starts with `head`; "text" if it is unknown."""
    name = path.replace("\\", "/").rpartition("/")[2].lower()
    stem, dot, extension = name.rpartition(".")
    table = _by_suffix()
    if dot and extension == "h":
        return "cpp" if _looks_like_cpp(head) else "c"
    return (
        table.get("/" + name)
        or (dot and table.get(extension))
        or table.get("/" + stem)  # Dockerfile.dev, Makefile.am
        or _by_shebang(head)
        or "text"
    )


def languages_named(word: str) -> frozenset[str]:
    """The languages that a user means by a name, an alias or an extension."""
    name = _named(word.strip().lower().removeprefix("."))
    if name == "typescript":
        return frozenset({name, "tsx"})
    return frozenset({name} if name else ())


def known_languages() -> list[str]:
    return sorted(_CODE | _PROSE | _DATA)


def role_of(language: str) -> Role:
    return "code" if language in _CODE else "data" if language in _DATA else "prose"


def _named(word: str) -> str | None:
    if word in _CODE or word in _PROSE or word in _DATA:
        return word
    return _ALIASES.get(word) or _by_suffix().get(word) or _by_suffix().get("/" + word)


def _by_shebang(head: bytes) -> str | None:
    if not head.startswith(b"#!"):
        return None
    for word in head[2:200].partition(b"\n")[0].decode("latin-1").split():
        program = word.rpartition("/")[2].rstrip("0123456789.")
        if program != "env" and not word.startswith("-") and "=" not in word:
            return _INTERPRETERS.get(program) or _named(program)
    return None


def _looks_like_cpp(source: bytes) -> bool:
    for line in map(bytes.strip, source.splitlines()):
        # The line's end tells code from a sentence in a block comment.
        if line.startswith(_CPP_LINE_STARTS) and (line[-1] in b"{;:>" or line.count(b" ") < 3):
            return True
        if line.startswith(b"#include <") and line.endswith(b">") and b"." not in line:
            return True
    return False
