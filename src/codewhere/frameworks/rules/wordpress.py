"""WordPress: who fires a hook, who listens to it, and the callbacks that are given as strings."""

from codewhere.frameworks.code_file import CodeFile
from codewhere.frameworks.rule import Rule
from codewhere.syntax.links import CALLS, REFERENCES

_FIRING = (
    "do_action", "do_action_ref_array", "do_action_deprecated",
    "apply_filters", "apply_filters_ref_array", "apply_filters_deprecated",
)  # fmt: skip
_ADDING = ("add_action", "add_filter")
_WITH_CALLBACK = (*_ADDING, "remove_action", "remove_filter", "has_action", "has_filter")
_LISTENING = (
    *_WITH_CALLBACK, "did_action", "doing_action", "doing_filter", "remove_all_actions", "remove_all_filters",
)  # fmt: skip
_HOOK_USES = dict.fromkeys(_FIRING, CALLS) | dict.fromkeys(_LISTENING, REFERENCES)

_TAKERS_BY_POSITION = {
    1: (
        *_WITH_CALLBACK, "add_shortcode", "add_feed",
        "register_activation_hook", "register_deactivation_hook", "register_uninstall_hook",
    ),
    2: ("add_meta_box", "add_settings_field", "add_settings_section", "wp_add_dashboard_widget"),
    4: (
        "add_menu_page", "add_options_page", "add_management_page", "add_theme_page", "add_plugins_page",
        "add_users_page", "add_dashboard_page", "add_posts_page", "add_pages_page", "add_media_page",
        "add_comments_page",
    ),
    5: ("add_submenu_page",),
}  # fmt: skip
_CALLBACK_AT = {name: position for position, names in _TAKERS_BY_POSITION.items() for name in names}
_FUNCTIONS = tuple(_HOOK_USES | _CALLBACK_AT)


def read(file: CodeFile) -> None:
    for call in file.calls(_FUNCTIONS):
        function = call.name.lower()
        if not call.receiver:
            if function in _CALLBACK_AT and (callback := call.argument(_CALLBACK_AT[function], "callback")):
                file.refer_to_function(callback)
        elif function in _ADDING and len(call.arguments) > 2:
            # Many plugins have a loader: `$loader->add_action('init', $admin, 'method')`.
            file.refer_to_method(call.arguments[1], call.arguments[2])
        else:
            continue
        hook = call.argument(0, "hook_name")
        # A part of the name that varies stays as it is written: `save_{$type}`.
        if function in _HOOK_USES and hook and hook.is_quoted and (name := hook.text[1:-1]):
            file.label("hook", name, _HOOK_USES[function], at=call)


RULE = Rule(
    read=read,
    languages=("php",),
    triggers=_FUNCTIONS,
    plugin_types=("wordpress_plugin", "wordpress_theme"),
)
