"""The front end for shell. The value of a command is whether it succeeds."""

import re
from collections.abc import Sequence
from functools import partial

from tree_sitter import Node

from ..machine import Step
from ..syntax import children, spelling, visit
from ..values import (
    ABSENT,
    EMPTY,
    HOLE,
    NOTHING,
    REST,
    Arguments,
    Atom,
    Container,
    Function,
    Unknown,
    Value,
    changed,
    each,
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
from .commands import run_command
from .files import content_of
from .parsing import HERE_STRING, parse_shell
from .programs import forget_variables
from .words import EXPANSIONS, Words


def follow(walk: Walk, source: ScriptFile) -> None:
    root = parse_shell(walk, source.text)
    if root.has_error:
        walk.gaps.append(f"{source.name} has syntax that could not be parsed.")
    Shell(walk, source).block(children(root))


class Shell:
    def __init__(self, walk: Walk, source: ScriptFile) -> None:
        self.walk, self.source = walk, source
        expand = Words(walk, source, self.output)
        self.word, self.words, self.heredoc_text = expand.word, expand.words, expand.heredoc

    def block(self, nodes: Sequence[Node]) -> Value:
        return [NOTHING, *map(self.run, nodes)][-1]

    def subshell(self, step: Step) -> Value:
        with self.walk.process(scope=Container(kind="subshell", parent=self.walk.scope)):
            step()
        return unknown()

    def output(self, nodes: Sequence[Node]) -> Value:
        return self.walk.captured(partial(self.subshell, partial(self.block, nodes)))

    def run(self, node: Node, redirects: Sequence[Node] = ()) -> Value:
        """The grammar hangs the last command's redirections on the whole list or pipeline."""
        walk, parts, part = self.walk, children(node), node.child_by_field_name
        visit(walk, self.source, node)
        match node.type:
            case "redirected_statement" if body := part("body"):
                return self.run(body, [*(p for p in parts if p != body), *redirects])
            case "list" if len(parts) == 2:
                first, second = self.run(parts[0]), partial(self.run, parts[1], redirects)
                if any(child.type == "&&" for child in node.children):
                    return walk.branch(first, second, lambda: just(False))
                return walk.branch(first, lambda: just(True), second)
            case "pipeline":
                steps = [partial(self.run, command) for command in parts[:-1]]
                return self.pipe([*steps, partial(self.run, parts[-1], redirects)])
            case "negated_command":
                return negated(self.run(parts[0], redirects))
            case "command":
                redirects = [*node.children_by_field_name("redirect"), *redirects]
                return self.redirected(partial(self.command, node, redirects), redirects)
            case _ if redirects:
                return self.redirected(partial(self.run, node), redirects)
            case "variable_assignment":
                self.assign(node)
            case "declaration_command":
                self.declare(spelling(node.children[0]), parts)
            case "unset_command":
                for name in parts:
                    walk.assign(spelling(name), EMPTY)
            case "test_command" if len(parts) == 1:
                return self.test(parts[0])
            case "if_statement":
                return self.conditional(node, [p for p in parts if p.type.endswith("_clause")])
            case "case_statement":
                return self.case(self.word(parts[0]), parts[1:])
            case "for_statement":
                listed = node.children_by_field_name("value")
                over = self.words(listed) if listed else items(walk.lookup("@"))
                over = [each(item, _unless_pattern) for item in over]

                def once(item: Value) -> None:
                    walk.assign(spelling(parts[0]), item)
                    self.run(parts[-1])

                walk.loop(over, once)
            case "while_statement" | "c_style_for_statement":
                walk.loop([unknown()], lambda _: self.block(parts))
            case "function_definition":
                place, called = (self, node.id), partial(self.called, node)
                function = walk.function(place, called, (), self.source.is_library, closed=False)
                walk.assign(f"{spelling(part('name'))}()", function)
            case "subshell":
                self.subshell(partial(self.block, parts))
            case "compound_statement" if spelling(node).startswith("{"):
                return self.block(parts)
            case "variable_name" | "word":  # In arithmetic, which may change it.
                walk.assign(spelling(node), unknown())
            case kind if kind in EXPANSIONS:
                self.word(node)
            case _:
                self.block(parts)
        return unknown()

    def called(self, node: Node, given: Arguments) -> Value:
        self.walk.assign("@", list_of(given.positional, more=REST in given.named), local=True)
        return self.run(
            node.child_by_field_name("body") or node, node.children_by_field_name("redirect")
        )

    def pipe(self, steps: Sequence[Step]) -> Value:
        data = self.walk.stdin
        for step in steps[:-1]:
            with self.walk.using(stdin=data):
                data = self.walk.captured(partial(self.subshell, step))
        with self.walk.using(stdin=data):
            return self.subshell(steps[-1])

    def redirected(self, step: Step, redirects: Sequence[Node]) -> Value:
        if not redirects:
            return step()
        walk, redirect = self.walk, redirects[0]
        if redirect.type == "heredoc_redirect":
            return self.heredoc(step, redirect, redirects[1:])
        step = partial(self.redirected, step, redirects[1:])
        operator = re.split(r"[^\d<>&|]", spelling(redirect).lstrip())[0]
        place = self.word(redirect.child_by_field_name("destination"))
        if operator in ("<", "0<"):
            with walk.using(stdin=each(place, self.input_from)):
                return step()
        if operator.lstrip("1&") not in (">", ">>", ">|", ">&"):
            return step()
        written = walk.captured(step)
        appended = [content_of(self.walk, place)] if ">>" in operator else []
        if operator[-1] != "&" and text_of(only(place)).strip(HOLE):
            kept = joined([*appended, written])
            walk.put(walk.files, text_of(only(place)), kept)
        return unknown()

    def input_from(self, place: Atom) -> Value:
        is_text = text_of(place).startswith(HERE_STRING)
        return just(text_of(place)[1:]) if is_text else content_of(self.walk, just(place))

    def heredoc(self, step: Step, node: Node, later: Sequence[Node]) -> Value:
        """The rest of its line is among its children."""
        parts = {part.type: part for part in children(node)}
        body = parts.get("heredoc_body")
        text = self.heredoc_text(body) if body else EMPTY
        if spelling(node).startswith("<<-"):
            text = changed(text, lambda lines: re.sub(r"(?m)^\t+", "", lines))
        step = partial(self.redirected, step, [*node.children_by_field_name("redirect"), *later])
        with self.walk.using(stdin=text):
            piped = [partial(self.run, command) for command in children(parts.get("pipeline"))]
            status = self.pipe([step, *piped]) if piped else step()
        if following := node.child_by_field_name("right"):
            self.walk.maybe(partial(self.run, following))
        return status

    def command(self, node: Node, redirects: Sequence[Node]) -> Value:
        nodes = [
            *children(node.child_by_field_name("name")),
            *node.children_by_field_name("argument"),
        ]
        for redirect in redirects:
            nodes += redirect.children_by_field_name("destination")[1:]
            nodes += redirect.children_by_field_name("argument")
        words = self.words(nodes) or [EMPTY]
        variables = {
            spelling(part.child_by_field_name("name")): self.word(part.child_by_field_name("value"))
            for part in children(node)
            if part.type == "variable_assignment"
        }
        return self.walk.for_each(words[0], partial(self.named_command, words[1:], variables))

    def named_command(self, words: list[Value], variables: dict[str, Value], name: Atom) -> Value:
        walk = self.walk
        if name is ABSENT:  # An empty variable, so the command is the next word.
            return (
                walk.for_each(words[0], partial(self.named_command, words[1:], variables))
                if words
                else unknown()
            )

        def run(function: Atom) -> Value:
            if not isinstance(function, Function):
                return run_command(walk, [just(name), *map(walk.possible, words)], variables)
            with walk.using(scope=Container(variables, parent=walk.scope)):
                return function.run(Arguments(words, {})) or unknown()

        return walk.for_each(walk.lookup(f"{text_of(name)}()"), run)

    def assign(self, node: Node, local: bool = False) -> None:
        name, given = spelling(node.child_by_field_name("name")), node.child_by_field_name("value")
        is_added = any(child.type == "+=" for child in node.children)
        if "[" in name or (
            given and given.type == "array" and spelling(given)[1:].lstrip()[:1] == "["
        ):
            self.word(given)
            name, value = name.partition("[")[0], unknown()
        elif given and given.type == "array":
            earlier = items(self.walk.lookup(name)) if is_added else []
            value = list_of([*earlier, *self.words(children(given))])
        else:
            value = joined([self.walk.lookup(name) if is_added else EMPTY, self.word(given)])
        self.walk.assign(name, value, local)

    def declare(self, keyword: str, parts: Sequence[Node]) -> None:
        flags = "".join(spelling(part) for part in parts if part.type == "word")
        local = keyword in ("local", "declare", "typeset") and "g" not in flags
        for part in parts:
            name = spelling(part.child_by_field_name("name") or part)
            if part.type == "variable_assignment":
                self.assign(part, local)
            elif part.type == "variable_name" and local:
                self.walk.assign(name, EMPTY, local)
            elif part.type not in ("variable_name", "word"):
                forget_variables(self.walk)
            if "n" in flags:
                self.walk.assign(name, unknown(), local)
            if keyword == "export" or "x" in flags:
                self.walk.exported.add(name)

    def conditional(self, node: Node, clauses: Sequence[Node]) -> Value:
        parts = [part for part in children(node) if not part.type.endswith("_clause")]
        then = next((child for child in node.children if child.type == "then"), None)
        if then is None:
            return self.block(parts)
        status = self.block([part for part in parts if part.start_byte < then.start_byte])
        body = partial(self.block, [part for part in parts if part.start_byte > then.start_byte])
        if not clauses:
            return self.walk.branch(status, body, lambda: just(True))
        return self.walk.branch(status, body, partial(self.conditional, clauses[0], clauses[1:]))

    def case(self, subject: Value, choices: Sequence[Node]) -> Value:
        if not choices:
            return unknown()
        if choices[0].child_by_field_name("fallthrough"):
            self.walk.gaps.append("It has a case that falls through, which is not followed.")
        patterns = choices[0].children_by_field_name("value")
        body = partial(self.block, [part for part in children(choices[0]) if part not in patterns])
        matches = just(False)
        for pattern in patterns:
            this = just(True) if spelling(pattern) == "*" else self.matches(subject, pattern)
            matches = each(matches, partial(_one_or_other, second=this))
        return self.walk.branch(matches, body, partial(self.case, subject, choices[1:]))

    def matches(self, subject: Value, pattern: Node) -> Value:
        return equal(subject, each(self.word(pattern), _unless_pattern))

    def test(self, node: Node) -> Value:
        parts, operator = children(node), spelling(node.child_by_field_name("operator"))
        match node.type, operator:
            case "binary_expression", "=" | "==" | "!=":
                same = self.matches(self.word(parts[0]), parts[-1])
                return negated(same) if operator == "!=" else same
            case "unary_expression", "-n":
                return negated(negated(self.word(parts[-1])))
            case "unary_expression", "-z":
                return negated(self.word(parts[-1]))
            case "string" | "simple_expansion" | "expansion", _:
                return negated(negated(self.word(node)))
        return self.word(node) and unknown()


def _one_or_other(first: Atom, second: Value) -> Value:
    if isinstance(first, Unknown):
        return each(second, lambda atom: just(True) if atom is True else unknown())
    return just(True) if first else second


def _unless_pattern(atom: Atom) -> Value:
    return unknown() if isinstance(atom, str) and re.search(r"[*?[({]", atom) else just(atom)
