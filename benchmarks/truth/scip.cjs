// Turns a SCIP index into the two lists that benchmarks/calls.py reads.
//
//   npm install @sourcegraph/scip-python@0.6.6 @sourcegraph/scip-typescript@0.4.0
//   cd COPY_OF_CHECKOUT
//   scip-typescript index      (or: scip-python index . --project-name x --project-version 1)
//   NODE_PATH=.../node_modules node scip.cjs SUBFOLDER SUITES/calls/NAME
//
// A call is a use of a name that is followed by an argument list. Calls of locals are left out.
const fs = require("node:fs");
const { scip } = require("@sourcegraph/scip-typescript/dist/src/scip.js");

const ARGUMENTS = /^!?(\?\.)?(<[^()]*>)?\(/;
const DECLARING = /\b(def|class|function)\s+$/;

const [subfolder, output] = process.argv.slice(2);
const documents = scip.Index.deserializeBinary(fs.readFileSync("index.scip")).documents.filter(
  (document) => document.relative_path.startsWith(`${subfolder}/`),
);
const isDefinition = (occurrence) => occurrence.symbol_roles & scip.SymbolRole.Definition;

const definitions = new Map();
for (const { relative_path, occurrences } of documents) {
  for (const occurrence of occurrences.filter(isDefinition)) {
    if (!definitions.has(occurrence.symbol)) {
      definitions.set(occurrence.symbol, `${relative_path}\t${occurrence.range[0] + 1}`);
    }
  }
}

const inside = new Set(["call_path\tcall_line\tname\tdef_path\tdef_line"]);
const outside = new Set(["call_path\tcall_line\tname"]);
for (const { relative_path, occurrences } of documents) {
  const lines = fs.readFileSync(relative_path, "utf8").split("\n");
  for (const occurrence of occurrences) {
    const [row, start, end] = occurrence.range;
    if (occurrence.range.length > 3 || isDefinition(occurrence) || occurrence.symbol.startsWith("local ")) continue;
    const line = lines[row];
    if (!ARGUMENTS.test(line.slice(end)) || DECLARING.test(line.slice(0, start))) continue;
    const call = `${relative_path}\t${row + 1}\t${line.slice(start, end)}`;
    const definition = definitions.get(occurrence.symbol);
    if (definition) inside.add(`${call}\t${definition}`);
    else outside.add(call);
  }
}
fs.writeFileSync(`${output}.tsv`, [...inside, ""].join("\n"));
fs.writeFileSync(`${output}.outside.tsv`, [...outside, ""].join("\n"));
