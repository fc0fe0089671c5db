"""The filters, and the dependencies that lie among a project's files, decide what a search may find."""

from codewhere.engine.packages.search_scope import own_chunks
from codewhere.search.corpus import Corpus, Mask
from codewhere.search.filters import Filters, allowed_chunks, path_filter
from codewhere.workspace.workspace import Workspace


def searched_chunks(workspace: Workspace, corpus: Corpus, filters: Filters) -> Mask:
    allowed = allowed_chunks(corpus, filters)
    picks_files = filters.path and path_filter(corpus, filters.path).picks_files
    own = None if picks_files else own_chunks(workspace, corpus)
    return allowed if own is None else allowed & own


def searched_paths(workspace: Workspace, corpus: Corpus, filters: Filters) -> list[set[str]]:
    """Return the paths in each of the corpus's snapshots, whatever kinds of definition the files have."""
    allowed = searched_chunks(workspace, corpus, filters._replace(kind=""))
    firsts = corpus.first_chunks[corpus.chunk_counts > 0]
    return corpus.paths_of(corpus.file_of[firsts[allowed[firsts]]])
