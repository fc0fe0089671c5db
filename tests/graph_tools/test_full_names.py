"""A symbol may be written with the package that its file declares, wherever the file lies."""

FILES = {
    "one.php": "<?php\nnamespace Shop\\Old;\nclass Till { function pay() {} }\n"
    "namespace Shop\\Web;\nclass Cart { function add() {} }",
    "One.java": "package shop.web;\nclass Order { void ship() {} }",
    "One.cs": "namespace Shop.Web;\nclass Invoice { void Send() {} }",
    "one.go": "package shop\nfunc Refund() {}",
    "One.kt": "package shop.web\nfun restock() {}",
    "One.scala": "package shop.web\nclass Basket",
    "src/lib.rs": "pub fn weigh() {}",
}
FOUND = {
    "Shop\\Old\\Till::pay": "one.php",
    "Shop\\Web\\Cart::add": "one.php",
    "shop.web.Order.ship": "One.java",
    "Shop.Web.Invoice.Send": "One.cs",
    "shop.Refund": "one.go",
    "shop.web.restock": "One.kt",
    "shop.web.Basket": "One.scala",
    "crate::weigh": "src/lib.rs",
}


def test_full_names(machine):
    engine = machine.engine(machine.project(FILES))
    for symbol, path in FOUND.items():
        assert [each.path for each in engine.usages(symbol).definitions] == [path], symbol
    for symbol in ("Shop\\Old\\Cart::add", "shop.old.Order.ship", "crate::Refund"):
        assert not engine.usages(symbol).definitions, symbol
