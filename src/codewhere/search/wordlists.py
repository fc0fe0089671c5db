"""These lists have the stop words of questions, and the words that code spells or says differently."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path

from codewhere.index.terms import stem, stems

MAX_PHRASE_WORDS = 4

_STOP_WORDS = """
a about actually after again all also an and any anything are as at be because been before being between
both but by can cannot could d did didn do does doesn doing don done during each either else even ever for
from get gets got had happen happens has have having here how i if in instead into is isn it its itself just
ll m me might more most much must my no nor not of on once one ones only onto or other our out over own
please re really s same she should so some someone something still such t than that the their them
themselves then there these they this those though through to too under until up us ve very via was we were
what when whenever where whether which while who whom whose why will with within without won would yet you
your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())

# Each group is one thing under several spellings.
_SPELLINGS = """
abs absolute, addr address, alloc allocate allocation, app application, arg argument, arr array,
async asynchronous, attr attribute, auth authentication authenticate authorization, avg average,
bg background, bool boolean, btn button, buf buffer, calc calculate, cb callback, cert certificate,
char character, chan channel, cmd command, cmp compare comparison, col column, concat concatenate,
cond condition, conn connection, config cfg conf configuration, const constant, coro coroutine,
ctor constructor, ctx context, cur curr current, db database, decl declaration, def definition, del delete,
dep dependency, desc description, deser deserialize, dest dst destination, dev development, dict dictionary,
diff difference, dir directory folder, doc document, dup duplicate, dedup dedupe deduplicate, elem element,
env environment, eq equal, err error, eval evaluate, evt event, exc exception, exec execute,
expr expression, ext extension, fd descriptor, fmt format, fn func function, fs filesystem, gen generate,
hdr header, hex hexadecimal, id identifier, idx index, img image, impl implementation, info information,
init initialize initialise, int integer, iter iterate iterator, lang language, len length, lib library,
max maximum, mem memory, mgr manager, min minimum, mod module, ms millisecond, msg message, nav navigation,
net network, ns namespace, num number, obj object, op operation, opt option, param parameter,
passwd pwd password, perm permission, pkg package, pos position, pref preference, prev previous,
proc process, prop property, proto protocol, ptr pointer, pub publish, rand random, recv receive,
ref reference, regex regexp, rel relative, repo repository, req request, resp res response, rm remove,
sched schedule scheduler, sec second, sep separator, seq sequence, sig signature, sock socket,
spec specification, src source, srv server, stats statistics, stmt statement, str string, sub subscribe,
svc service, sync synchronize synchronous, tmp temp temporary, tmpl tpl template, tls ssl,
tx txn transaction, tz timezone, util utility, val value, var variable, vec vector, ver version,
ws websocket
"""


@cache
def other_spellings() -> dict[str, list[str]]:
    """Map a word's stem to its other spellings."""
    groups = [group.split() for group in _SPELLINGS.split(",")]
    return {stem(word): [other for other in group if other != word] for group in groups for word in group}


@cache
def thesaurus() -> dict[str, str]:
    """Map stemmed everyday phrases to what programmers call the same thing, with `; ` between."""
    lines = Path(__file__).with_name("thesaurus.tsv").read_text("utf-8").splitlines()
    entries = [line.split("\t") for line in lines if "\t" in line]
    keys = " ".join(stems(" | ".join(key for key, _ in entries).replace("-", " ").split())).split(" | ")
    return dict(zip(keys, (terms for _, terms in entries), strict=True))


def related_terms(words: list[str]) -> Iterator[list[str]]:
    """For the longest known phrase at each word, yield what programmers call it, the likeliest first."""
    stemmed = stems(words)
    for start, word in enumerate(words):
        for length in range(MAX_PHRASE_WORDS, int(word in STOP_WORDS), -1):
            phrase = stemmed[start : start + length]
            if len(phrase) == length and (found := thesaurus().get(" ".join(phrase))):
                yield found.split("; ")
                break
