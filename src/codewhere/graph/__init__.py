"""The call graph: resolving each file's links, and storing the edges.

A reference becomes an edge in these steps, with `cart.add(item)` as the example.

1. The language's extractor has stored it as an expression, a `Call` of the `Member` "add" of the
   `Name` "cart" (`syntax/links.py`). Nothing here knows a language but through its `LinkRules`.
2. `resolver` asks the `Evaluator` which declarations the callee names. `scopes` finds the binding of
   `cart`, following imports. `evaluation` works out its values, here an `Object` of the class `Cart`.
   `classes` finds `add` in that class or its bases, and `overloads` chooses if there are several.
3. A declaration in an indexed file gives an edge, and one in a library gives an external edge. If
   nothing is found, the call stays open, and is a possible call of any function of that name.
4. `rows` turns the edges into rows of the tables in `schema`.

Every question about another file goes through `project`, which records it as a lookup. After an
edit, `update` resolves again only the files for which the answer to a lookup has changed.
"""
