"""What is said about the repositories in scope, their indexes, the model and the team's stores."""

from codewhere.notices.base import Template

# Scope and access.
NAME_A_REPOSITORY = Template("name_a_repository", "{Add_repository}.")
ADD_UNKNOWN = Template("add_unknown", "To add it, {add_repository}.{published}")
USE_KNOWN = Template("use_known", "Use {known}. To add another, {add_repository}.{published}")
ALLOW_FOLDER = Template("allow_a_folder", "{Allow_folder}.")
USE_ALLOWED = Template("use_allowed", "Give a path under {folders}, or {allow_folder}.")
REPOSITORY_MISSING = Template("repository_missing", "{name} is no longer at {root}.")
RESTORE_OR_FORGET = Template("restore_or_forget", "Put it back, or {remove_repository} to forget it.")

# Excludes.
_GIVEN_FOR = "That was given for {origin}, {where} a person can {remove_exclude}."
EXCLUDE_GIVEN_FOR = Template("exclude_given_for", _GIVEN_FOR)
EXCLUDED_BY = Template("excluded_by", "It is excluded by {glob}. " + _GIVEN_FOR)
NOT_INDEXED = Template("repository_not_indexed", "{name} is not indexed.")

# Indexes.
STILL_INDEXING = Template("still_indexing", "{name} is being indexed ({progress}). Ask again shortly.")
INDEX_OUTDATED = Template(
    "index_not_written",
    "The index of {name} is out of date for {files}, because it cannot be written ({cause}).",
)
INDEX_PAUSED = Template(
    "index_paused", "The index of {name} is out of date for {files}, because indexing was cancelled."
)
RESUME_INDEXING = Template("resume_indexing", "{Index} to go on.")
CHECK_DATA_FOLDER = Template(
    "check_data_folder", "Check the data folder's free space and permissions, or move it with CODEWHERE_HOME."
)
REBUILD_DAMAGED = Template("rebuild_damaged", "{Rebuild}.")
FIND_LOCK_HOLDER = Template(
    "find_lock_holder", "Ask again. If the process is suspended, {check_health} to learn which it is."
)

# The embedding model.
NO_MODEL = Template(
    "model_missing", "Searched by words only. {Get_model} once to get the model that searches by meaning."
)
NO_VECTORS = Template(
    "vectors_missing", "Most of this code has no vectors yet. {Index} to add them, and search it by meaning."
)
NO_DEPENDENCY_VECTORS = Template(
    "dependency_vectors_missing",
    "Most of this code has no vectors yet. {Add_dependency} to add them, and search it by meaning.",
)
VECTORS_COMING = Template(
    "vectors_coming", "Vectors are still being added, so for now the code's own words find more."
)
MODEL_FAILED = Template("model_failed", "Searched by words only. {cause}")
MODEL_FAILED_MIDWAY = Template("model_failed_midway", "Searched with the vectors so far. {cause}")

# The team's stores.
STORE_LEFT_OUT = Template("store_left_out", "The team's repositories are left out. {cause}")
FROM_STORE = Template("from_store", "From {store}: {snapshots}.")
NAME_TO_PUBLISH = Template("name_to_publish", "{Name_repository}.")
PUBLISH_AGAIN = Template("publish_again", "{Publish} in the checkout of each.")
RESUME_PUBLISHING = Template("resume_publishing", "{Index} to go on with it.")
FREE_PUBLISHED_NAME = Template(
    "free_published_name", "Choose another name, or {unpublish} to free it for everyone."
)
