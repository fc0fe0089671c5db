import pytest
from syntax.test_outlines import outline

from codewhere.syntax.analysis import analyze, parse
from codewhere.syntax.language import load_language


@pytest.mark.parametrize("language", ["c", "cpp"])
@pytest.mark.parametrize(
    "call",
    [
        "FILL(kiln_t, kiln,\n .heat = 9, // Hot.\n .ramp = { 3, { .low = 4 }, },\n)",
        'fill(.name = ")", .at.x = top(1),\n\n\n)',
        "FILL(size(a),\n .heat = (heat_t){ .low = 1 },\n\n)",
    ],
)
def test_designated_arguments_end_with_their_call(language, call):
    text = f"void set(void) {{\n{call};\n}}\nvoid cool(void) {{}}\n"
    assert outline(text, language) == ["function set 1-6", "function cool 7-7"]
    assert not analyze(text, language).has_errors


def test_unreal_markers_are_not_symbols():
    text = """\
UCLASS(meta=(DisplayName="Cart :)"))
class SHOP_API ACart : public AActor {
    GENERATED_BODY()
    UPROPERTY(EditAnywhere, meta=(ClampMin=0)) float Load;
    UFUNCTION()
    void Tip(UPARAM(ref) int32& N);
};
enum class EGear : uint8 { Low UMETA(DisplayName="Low"), High };
"""
    facts = analyze(text, "cpp")
    assert [symbol.name for symbol in facts.symbols] == ["ACart", "Load", "Tip", "EGear", "Low", "High"]
    assert not facts.has_errors


def test_qt_signals_are_declared_and_called():
    text = """\
class Oven : public QObject {
    Q_OBJECT
signals:
    void heated(int to);
public slots:
    void heat() { if (on) emit heated(to); emit(1); }
};
"""
    parsed = parse(text, load_language("cpp"))
    assert [symbol.name for symbol in parsed.symbols] == ["Oven", "heated", "heat"]
    assert str(parsed.tree.root_node).count("call_expression") == 2
    assert not parsed.tree.root_node.has_error
