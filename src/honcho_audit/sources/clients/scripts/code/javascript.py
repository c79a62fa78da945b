"""The front end for JavaScript and TypeScript."""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import tree_sitter_javascript
import tree_sitter_typescript
from tree_sitter import Node

from ..syntax import children, parsed, spelling, visit
from ..values import (
    ABSENT,
    HOLE,
    NOTHING,
    REST,
    Arguments,
    Container,
    Unknown,
    Value,
    added,
    atoms,
    each,
    entries,
    equal,
    items,
    joined,
    just,
    list_of,
    negated,
    only,
    text_of,
    unknown,
)
from ..walk import ScriptFile, Walk
from .calling import Caller

_DECLARED_FUNCTIONS = ("function_declaration", "generator_function_declaration")
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function", "method_definition")
_WRAPPERS = (
    "await_expression", "as_expression", "satisfies_expression", "non_null_expression",
    "template_substitution", "computed_property_name", "expression_statement", "else_clause",
)  # fmt: skip
_CONSTANTS = {"true": True, "false": False, "null": None, "undefined": None}
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": ""}


def follow(walk: Walk, source: ScriptFile) -> None:
    is_typed = source.language == "typescript"
    grammar = (
        tree_sitter_typescript.language_typescript if is_typed else tree_sitter_javascript.language
    )
    root = parsed(walk, grammar(), source.text.encode(errors="replace"))
    if root.has_error:
        walk.gaps.append(f"{source.name} has syntax that could not be parsed.")
    JavaScript(walk, source).block(children(root))


class JavaScript:
    def __init__(self, walk: Walk, source: ScriptFile) -> None:
        self.walk, self.source, self.path = walk, source, walk.path
        self.caller = Caller(walk, per_second=1000)

    def block(self, nodes: Sequence[Node]) -> Value:
        for node in nodes:
            declared = node.child_by_field_name("declaration") or node
            if declared.type in _DECLARED_FUNCTIONS:
                self.bind(declared.child_by_field_name("name"), self.function(declared), True)
        for node in nodes:
            self.value(node)
        return NOTHING

    def statement(self, node: Node) -> Value:
        walk, value, part = self.walk, self.value, node.child_by_field_name
        match node.type:
            case "statement_block":
                with walk.using(scope=Container(kind="block", parent=walk.scope)):
                    self.block(children(node))
            case "lexical_declaration" | "variable_declaration":
                home = walk.scope
                while node.type == "variable_declaration" and home.kind == "block" and home.parent:
                    home = home.parent  # A `var` belongs to the whole function.
                for declarator in children(node):
                    name, given = map(declarator.child_by_field_name, ("name", "value"))
                    held = value(given)
                    with walk.using(scope=home):
                        self.bind(name, held, declare=True)
            case "class_declaration" | "abstract_class_declaration":
                self.bind(part("name"), self.constructor(node), declare=True)
            case "for_in_statement":
                is_of = spelling(part("operator")) == "of"
                self.loop(items(value(part("right"))) if is_of else [unknown()], node)
            case "for_statement" | "while_statement" | "do_statement":
                value(part("initializer"))
                self.loop([unknown()], node)
            case "switch_statement":
                subject, cases = value(part("value")), children(part("body"))
                walk.loop([NOTHING], lambda _: self.switch(subject, cases, 0))
            case "try_statement":
                handler = part("handler")
                sides = (partial(value, part("body")), partial(value, handler or part("body")))
                try:
                    walk.branch(unknown() if handler else just(True), *sides)
                finally:
                    value(part("finalizer"))
            case "return_statement":
                walk.leave("return", value(next(iter(children(node)), None)))
            case "break_statement" | "continue_statement" if not part("label"):
                walk.leave(node.type.removesuffix("_statement"))
            case "throw_statement":
                self.block(children(node))
                walk.leave("exit")
            case "import_statement" | "export_statement" if part("source"):
                self.imports(node)
            case "export_statement" if any(child.type == "default" for child in node.children):
                declared = part("declaration")
                exported = value(part("value") or declared)
                name = declared and declared.child_by_field_name("name")
                walk.assign("default", walk.lookup(spelling(name)) if name else exported, True)
            case kind if kind in _DECLARED_FUNCTIONS or re.match("type_|interface|ambient", kind):
                pass
            case _:
                for child in children(node):
                    value(child)
        return unknown()

    def loop(self, over: list[Value], node: Node) -> None:
        def turn(item: Value) -> None:
            with self.walk.using(scope=Container(kind="block", parent=self.walk.scope)):
                self.bind(node.child_by_field_name("left"), item, declare=True)
                for field in ("condition", "increment", "body"):
                    self.value(node.child_by_field_name(field))

        self.walk.loop(over, turn)

    def switch(self, subject: Value, cases: list[Node], index: int) -> Value:
        def from_case(start: int) -> Value:
            return self.block([n for c in cases[start:] for n in c.children_by_field_name("body")])

        if index == len(cases):
            return from_case(next((i for i, c in enumerate(cases) if "default" in c.type), index))
        label = cases[index].child_by_field_name("value")
        matches = equal(subject, self.value(label)) if label else just(False)
        further = partial(self.switch, subject, cases, index + 1)
        return self.walk.branch(matches, partial(from_case, index), further)

    def imports(self, node: Node) -> None:
        if any(child.type == "type" for child in node.children):
            return
        module = self.module(spelling(node.child_by_field_name("source"))[1:-1])
        pending = children(node)
        if node.type == "export_statement" and len(pending) == 1:
            for loaded in atoms(module):
                if isinstance(loaded, Container):
                    self.walk.scope.fields |= loaded.fields
        while pending:
            item = pending.pop()
            if item.type.endswith("_specifier"):
                name, alias = map(item.child_by_field_name, ("name", "alias"))
                self.bind(alias or name, self.walk.member(module, just(spelling(name))), True)
            elif item.type == "identifier":
                is_whole = item.parent is not None and item.parent.type == "namespace_import"
                default = each(module, partial(_default_export, spelling(item)))
                self.bind(item, module if is_whole else default, True)
            else:
                pending += children(item)

    def module(self, name: str) -> Value:
        if name.startswith("dotenv/"):
            self.walk.put(self.walk.environment, REST, unknown())
        if name.startswith((".", "/")):
            base = str(self.path.parent / name)
            stem = re.sub(r"\.[mc]?[jt]s$", "", base)
            endings = (".ts", ".js", ".mjs", ".cjs", ".mts", "/index.ts", "/index.js")
            places = [base] * (base != stem) + [stem + ending for ending in endings]
            found = self.walk.module(list(map(Path, places)))
            return found or (unknown() if name.endswith(".json") else self.walk.not_followed(name))
        may_be_own = "honcho" in name.lower() or HOLE in name or name.startswith(("@/", "~", "#"))
        if may_be_own and not name.startswith(("@honcho-ai/sdk", "@honcho-ai/core")):
            return self.walk.not_followed(name)
        return just(Unknown(name.removeprefix("node:").replace("node-fetch", "fetch")))

    def bind(self, target: Node | None, value: Value, declare: bool = False) -> None:
        if target is None:
            return
        walk, part = self.walk, target.child_by_field_name
        match target.type:
            case "identifier" | "type_identifier" | "shorthand_property_identifier_pattern":
                walk.assign(spelling(target), value, local=declare)
            case "member_expression" | "subscript_expression":
                if (whole := spelling(target)).startswith(("module.exports", "exports.")):
                    name = whole.rpartition(".")[2]
                    walk.scope.fields |= (
                        entries(value, "object") if name == "exports" else {name: value}
                    )
                walk.set_member(self.value(part("object")), self.key(target), value)
            case "array_pattern":
                index = 0
                for child in target.children:
                    index += child.type == ","
                    if child.is_named:
                        self.bind(child, walk.member(value, just(str(index))), declare)
            case "object_pattern":
                for child in children(target):
                    inner = child.child_by_field_name
                    key = (
                        self.key(child) if inner("key") else just(spelling(inner("left") or child))
                    )
                    self.bind(inner("value") or child, walk.member(value, key), declare)
            case "rest_pattern":
                self.bind(children(target)[0], unknown(), declare)
            case "assignment_pattern" | "object_assignment_pattern" | "required_parameter":
                if default := part("right") or part("value"):
                    value = walk.default(value, partial(self.value, default), only_null=True)
                self.bind(part("left") or part("pattern"), value, declare)
                if any(c.type in ("accessibility_modifier", "readonly") for c in target.children):
                    walk.set_member(walk.lookup("this"), just(spelling(part("pattern"))), value)
            case "optional_parameter":
                self.bind(part("pattern"), value, declare)

    def key(self, node: Node) -> Value:
        names = ("property", "key", "name", "index")
        key = next(filter(None, map(node.child_by_field_name, names)), None)
        return just(spelling(key)) if key and "property_id" in key.type else self.value(key)

    def value(self, node: Node | None) -> Value:
        if node is None:
            return NOTHING
        walk, value, part = self.walk, self.value, node.child_by_field_name
        visit(walk, self.source, node)
        match node.type:
            case "identifier" | "this":
                return walk.lookup(spelling(node))
            case "string" | "template_string":
                return joined(map(value, children(node)))
            case "string_fragment":
                return just(spelling(node))
            case "escape_sequence":
                escaped = spelling(node)[1:]
                return just(_ESCAPES.get(escaped, escaped)) if len(escaped) == 1 else unknown()
            case "number":
                digits = spelling(node).replace("_", "")
                return just(float(digits)) if re.fullmatch(r"\d+(\.\d+)?", digits) else unknown()
            case kind if kind in _CONSTANTS:
                return just(_CONSTANTS[kind])
            case kind if kind in _WRAPPERS and children(node):
                return value(children(node)[0])
            case "parenthesized_expression" | "sequence_expression" | "type_assertion":
                return [unknown(), *map(value, children(node))][-1]
            case "member_expression" | "subscript_expression":
                return self.caller.attribute(value(part("object")), self.key(node))
            case "call_expression" | "new_expression":
                return self.call(node)
            case "assignment_expression":
                self.bind(part("left"), result := value(part("right")))
                return result
            case "augmented_assignment_expression":
                self.bind(
                    part("left"), result := self.operation(node, spelling(part("operator"))[:-1])
                )
                return result
            case "binary_expression":
                return self.operation(node, spelling(part("operator")))
            case "unary_expression" if spelling(part("operator")) == "!":
                return negated(value(part("argument")))
            case "unary_expression" if spelling(part("operator")) == "delete":
                self.bind(part("argument"), just(ABSENT))
            case "update_expression":
                self.bind(part("argument"), unknown())
            case "ternary_expression" | "if_statement":
                sides = (partial(value, part(side)) for side in ("consequence", "alternative"))
                return walk.branch(value(part("condition")), *sides)
            case "array":
                return list_of(self.spread(children(node)))
            case "object":
                return self.object(node)
            case kind if kind in _FUNCTIONS:
                return self.function(node)
            case "class":
                return self.constructor(node)
            case _:
                return self.statement(node)
        return unknown()

    def operation(self, node: Node, operator: str) -> Value:
        left = self.value(node.child_by_field_name("left"))
        right = partial(self.value, node.child_by_field_name("right"))
        match operator:
            case "||" | "??":
                return self.walk.default(left, right, only_null=operator == "??")
            case "&&":
                return self.walk.branch(left, right)
            case "+":
                return added(left, right())
            case "==" | "===":
                return equal(left, right())
            case "!=" | "!==":
                return negated(equal(left, right()))
        right()
        return unknown()

    def spread(self, nodes: list[Node]) -> list[Value]:
        found = []
        for node in nodes:
            is_spread = node.type == "spread_element"
            found += items(self.value(children(node)[0])) if is_spread else [self.value(node)]
        return found

    def object(self, node: Node) -> Value:
        table = just(Container())
        for child in children(node):
            if child.type == "spread_element":
                self.walk.update(table, self.value(children(child)[0]))
            elif child.type == "shorthand_property_identifier":
                self.walk.set_member(
                    table, just(spelling(child)), self.walk.lookup(spelling(child))
                )
            elif child.type == "method_definition":
                self.walk.set_member(table, self.key(child), self.function(child, table))
            else:
                held = self.value(child.child_by_field_name("value"))
                self.walk.set_member(table, self.key(child), held)
        return table

    def call(self, node: Node) -> Value:
        callee = node.child_by_field_name("function") or node.child_by_field_name("constructor")
        listed = node.child_by_field_name("arguments")
        given = children(listed)
        if spelling(callee) in ("require", "import") and given:
            return self.module(text_of(only(self.value(given[0]))))
        if listed and listed.type == "template_string" and spelling(callee) in ("$", "Bun.$"):
            command = Arguments([self.value(listed)], {})
            return self.caller.call(just(Unknown("child_process.exec")), command)
        is_method = callee is not None and callee.type == "member_expression"
        owner = self.value(callee.child_by_field_name("object") if callee and is_method else callee)
        is_open = any(child.type == "spread_element" for child in given)
        arguments = Arguments(self.spread(given), {REST: unknown()} if is_open else {})
        if callee and is_method and (name := callee.child_by_field_name("property")):
            visit(self.walk, self.source, name)
            return self.caller.method(owner, spelling(name), arguments)
        return self.caller.call(owner, arguments)

    def function(self, node: Node, owner: Value | None = None) -> Value:
        def body(given: Arguments) -> Value:
            if owner:
                self.walk.assign("this", owner, local=True)
            single = node.child_by_field_name("parameter")
            declared = [single] if single else children(node.child_by_field_name("parameters"))
            for index, parameter in enumerate(declared):
                if spelling(parameter).startswith("..."):
                    rest = list_of(given.positional[index:], more=REST in given.named)
                    self.walk.assign(re.split(r"\W", spelling(parameter)[3:])[0], rest, local=True)
                else:
                    passed = each(given.at(index), lambda a: just(None if a is ABSENT else a))
                    self.bind(parameter, passed, declare=True)
            return self.value(node.child_by_field_name("body")) if is_short else block()

        def block() -> Value:
            return self.block(children(node.child_by_field_name("body")))

        is_short = getattr(node.child_by_field_name("body"), "type", "") != "statement_block"
        names = [
            spelling(named.child_by_field_name("name")) for named in (node, node.parent or node)
        ]
        return self.walk.function((self, node.id), body, names, self.source.is_library)

    def constructor(self, node: Node) -> Value:
        def instance(given: Arguments) -> Value:
            table = Container(kind="instance")
            self.walk.assign("this", just(table), local=True)
            for member in children(node.child_by_field_name("body")):
                if member.type == "method_definition":
                    is_getter = any(child.type == "get" for child in member.children)
                    held = self.function(member, just(table))
                    if is_getter:
                        self.walk.unresolved.add((self, member.id))
                        held = unknown()
                elif member.type.endswith("field_definition"):
                    held = self.value(member.child_by_field_name("value"))
                else:
                    continue
                self.walk.set_member(just(table), self.key(member), held)
            if "constructor" in table.fields:
                self.caller.call(table.fields["constructor"], given)
            return just(table)

        members = [node, *children(node.child_by_field_name("body"))]
        names = [spelling(member.child_by_field_name("name")) for member in members]
        return self.walk.function((self, node.id), instance, names, self.source.is_library)


def _default_export(name: str, module: object) -> Value:
    if isinstance(module, Container):
        return module.fields.get("default", just(module))
    is_client = isinstance(module, Unknown) and module.path.startswith("@honcho-ai/")
    return just(Unknown("Honcho" if is_client else getattr(module, "path", name)))
