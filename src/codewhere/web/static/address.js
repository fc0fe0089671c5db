// Every view has an address, `#/view?name=value`, which holds all that it shows.

export function current() {
  const [, view = "search", query = ""] = location.hash.match(/^#\/(\w+)(?:\?(.*))?$/) ?? [];
  return { view, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

/** The chosen repository stays, unless `parameters` name another. */
export function addressOf(view, parameters = {}) {
  const pairs = Object.entries({ repo: current().parameters.repo, ...parameters });
  const query = new URLSearchParams(pairs.filter(([, value]) => value)).toString();
  return `#/${view}${query && "?"}${query.replaceAll("%2F", "/").replaceAll("%3A", ":")}`;
}

/** What is no whole number, or is too large for one, counts as 0. */
export const wholeNumber = (text) => (/^\d{1,15}$/.test(text) ? Number(text) : 0);

const visited = new Map();
let typedIn = null;

export const rememberAddress = () => visited.set(current().view, current().parameters);

/** A view opens as it was left, unless another repository has been chosen since. */
export function lastAddressOf(view) {
  const last = visited.get(view);
  return addressOf(view, last?.repo === current().parameters.repo ? last : {});
}

export function go(view, parameters) {
  visit(addressOf(view, parameters));
}

/** Unlike setting `location.hash`, this has shown the view by the time it returns. */
export function visit(address, { replace = false } = {}) {
  if (replace || address === location.hash) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  if (!replace) typedIn = null;
  dispatchEvent(new Event("hashchange"));
}

/** This changes some parameters of this view. With `replace`, the browser's history gets no new step. */
export function amend(changes, options) {
  const { view, parameters } = current();
  visit(addressOf(view, { ...parameters, ...changes }), options);
}

/** All that is typed into one field is one step of the history. */
export function amendByTyping(field, changes) {
  amend(changes, { replace: typedIn === field });
  typedIn = field;
  addEventListener("popstate", endTyping);
}

const endTyping = () => (typedIn = null);

export const fileAddress = ({ repo_name, dependency, path }, lines) =>
  addressOf("file", { in: repo_name, dependency, path, lines });

export const graphAddress = (repository, symbol) => addressOf("graph", { in: repository, symbol });
