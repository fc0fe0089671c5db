"""The remedies for errors of the layers below the workspace: git, indexes, jobs, models and stores."""

from codewhere.notices.base import Template

USE_SYMBOL = Template("use_symbol", "For one symbol, {symbol_impact}.")
INSTALL_GIT = Template("install_git", "Install it. For one symbol, {symbol_impact}.")
LIST_JOBS = Template("list_jobs", "{List_jobs} to see them.")
TAKE_EXCLUDE_OUT = Template("take_exclude_out", "To take an exclude out, a person can {remove_exclude}.")
RESTORE_REGISTRY = Template(
    "restore_registry",
    "Restore it from a backup. Or delete it and the index-* folders beside it, then name the "
    "repositories and give their excludes again. {Check_health} to see the data folder.",
)

PREPARE_MODEL = Template("prepare_model", "{Get_model} to prepare it.")
RETRY_DOWNLOAD = Template(
    "retry_download",
    "Check the name and the network, then {get_model} again; or name a model's folder by its full path.",
)
CONVERT_AGAIN = Template("convert_again", "Delete that folder and {get_model}.")
RESUME_EMBEDDING = Template(
    "resume_embedding", "{Index} to go on; if memory is short, set CODEWHERE_WORKERS=1."
)

PUBLISH_AFRESH = Template("publish_afresh", "{Unpublish}, and publish it again.")
