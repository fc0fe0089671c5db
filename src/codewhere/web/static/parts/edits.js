// Finds again, after a file was edited, the lines that were being read.

/** This returns a function from a line of the old text to its line in the new. */
export function lineMap(oldText, newText) {
  const [before, after] = [oldText.split("\n"), newText.split("\n")];
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (tail < most - head && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const [inOld, inNew] = [before, after].map((lines) => Map.groupBy(lines.keys(), (at) => lines[at]));
  const isLandmark = (at) => inOld.get(before[at]).length === 1 && inNew.get(before[at])?.length === 1;
  return (line) => {
    if (line <= head) return line;
    if (line > before.length - tail) return line + after.length - before.length;
    let at = line - 1;
    while (at >= head && !isLandmark(at)) at--;
    return Math.min(after.length, at < head ? line : line + inNew.get(before[at])[0] - at);
  };
}

/** The symbol with exactly these lines, or else the innermost around the first. */
export function symbolAt({ symbols }, first, last) {
  const around = symbols.filter((each) => holds(each, first));
  // A route that a decorator declares has the lines of its handler, which is what they are taken to mean.
  const isEcho = (each) =>
    each.type === "route" && around.some((it) => it !== each && it.last_line === each.last_line);
  const written = around.filter((each) => !isEcho(each));
  return written.find((each) => each.first_line === first && each.last_line === last) ?? written.at(-1);
}

/** A span stays with its symbol, even one that was moved or renamed. It is null if that has gone. */
export function followSpan(before, after, [first, last]) {
  const moved = lineMap(before.text, after.text);
  const symbol = symbolAt(before, first, last);
  const heir = symbol && heirOf(before, after, symbol, moved(symbol.line));
  if (symbol && !heir) return null;
  if (symbol?.first_line === first && symbol.last_line === last) return [heir.first_line, heir.last_line];
  if (!symbol || holds(heir, moved(first))) return [moved(first), Math.max(moved(first), moved(last))];
  return [first, last].map((line) => line + heir.line - symbol.line);
}

function heirOf(before, after, symbol, line) {
  const name = fullName(before, symbol);
  const namesakes = after.symbols.filter(
    (each) => each.name === symbol.name && fullName(after, each) === name,
  );
  const isNew = (each) => !before.symbols.some((old) => old.name === each.name);
  return (
    namesakes.find((each) => holds(each, line)) ??
    namesakes[0] ??
    after.symbols.find((each) => each.line === line && (each.name === symbol.name || isNew(each)))
  );
}

const holds = (symbol, line) => symbol.first_line <= line && line <= symbol.last_line;

const fullName = (file, { name, parent }) =>
  parent < 0 ? name : `${fullName(file, file.symbols[parent])}.${name}`;
