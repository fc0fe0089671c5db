"""Rust's tests, in any module, and the code that is compiled only for them."""

import re

from codewhere.frameworks.code_file import OutlinedFile
from codewhere.frameworks.rule import Rule
from codewhere.frameworks.testing import MarkedTests
from codewhere.syntax.facts import SymbolRole

_TESTS = MarkedTests(test_attributes=("test", "rstest", "test_case", "quickcheck", "wasm_bindgen_test"))
_ONLY_IN_TESTS = r"cfg\((all\((\w+,)*)?test[,)]"


def outline(file: OutlinedFile) -> None:
    _TESTS.outline(file)
    for attribute in file.calls(["cfg"]):
        if re.match(_ONLY_IN_TESTS, "".join(attribute.text.split())) and (symbol := attribute.decorated):
            file.mark(symbol, SymbolRole.TEST_SUPPORT)
    for symbol in file.symbols:
        if symbol.parent >= 0 and file.symbols[symbol.parent].roles & SymbolRole.TEST_SUPPORT:
            file.mark(symbol, SymbolRole.TEST_SUPPORT)


RULE = Rule(outline=outline, languages=("rust",), triggers=("test", "quickcheck"))
