"""WordPress hooks, and the callbacks that WordPress takes as strings."""

import pytest

PLUGIN = r"""<?php
namespace Shop;
function pay($type) {
    do_action('shop/paid');
    \APPLY_FILTERS("price_{$type}", 1);
    do_action('price_' . $type);
    strlen('shop/paid');
}
function mail() {}
add_action(
    // This comment stands between the call and the name.
    'shop/paid', __NAMESPACE__ . '\mail');
add_submenu_page('a', 'b', 'c', 'd', 'e', 'Shop\mail');
class Admin {
    function run($loader) {
        $loader->add_filter('shop/paid', $this, 'show');
        $loader->do_action('shop/paid');
        has_filter(callback: 'Shop\mail', hook_name: 'shop/paid');
    }
    function show() {}
}
namespace Other;
"""


def uses(engine, name):
    reply = engine.usages(name)
    return {
        (reply.definitions[row.definition].type, row.line_number, row.relationship_type)
        for row in reply.usages
    }


@pytest.fixture(scope="module")
def engine(shared_machine):
    return shared_machine.engine(shared_machine.project({"shop.php": PLUGIN}))


def test_a_hook_is_called_where_it_is_fired_and_referred_to_where_it_is_listened_to(engine):
    listeners = {("hook", line, "REFERENCES") for line in (10, 16, 18)}
    assert uses(engine, "shop/paid") == {("hook", 4, "CALLS"), *listeners}
    assert uses(engine, "price_{$type}") == {("hook", 5, "CALLS")}
    assert uses(engine, "strlen") == {("external", 7, "CALLS")}


def test_callbacks_are_used_where_they_are_named(engine):
    assert uses(engine, "mail") == {("function", line, "REFERENCES") for line in (12, 13, 18)}
    assert uses(engine, "Admin.show") == {("method", 16, "REFERENCES")}


def test_edits_reach_hooks_and_callbacks_in_other_files(machine):
    site = machine.project(
        {"a.php": "<?php add_action('paid', 'send');", "b.php": "<?php do_action('paid');"}
    )
    engine = machine.engine(site)
    assert len(uses(engine, "paid")) == 2
    site.write({"b.php": "<?php function send() {}"})
    assert uses(engine, "paid") == {("hook", 1, "REFERENCES")}
    assert uses(engine, "send") == {("function", 1, "REFERENCES")}
