"""The front end for Python."""

import ast
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from pathlib import Path

from ..values import (
    ABSENT,
    NOTHING,
    PERCENT,
    REST,
    Arguments,
    Container,
    Unknown,
    Value,
    added,
    atoms,
    each,
    either,
    entries,
    equal,
    formatted,
    has,
    items,
    joined,
    just,
    list_of,
    may_be_unknown,
    negated,
    only,
    paired,
    unknown,
)
from ..walk import ScriptFile, Walk
from .calling import Caller

_PACKAGES = ("requests", "httpx", "aiohttp", "urllib3", "dotenv", "yaml", "pydantic")
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def follow(walk: Walk, source: ScriptFile) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
    except (SyntaxError, ValueError, MemoryError):
        walk.gaps.append(f"{source.name} has syntax that could not be parsed.")
        return
    walk.assign("__name__", just("module" if source.is_library else "__main__"))
    Python(walk, source).block(tree.body)


class Python:
    def __init__(self, walk: Walk, source: ScriptFile) -> None:
        self.walk, self.source, self.folder = walk, source, walk.path.parent
        self.caller = Caller(walk, per_second=1)

    def block(self, nodes: Sequence[ast.AST]) -> Value:
        for node in nodes:
            self.statement(node)
        return NOTHING

    def statement(self, node: ast.AST) -> None:
        walk, block = self.walk, self.block
        match node:
            case ast.Assign(targets, value):
                result = self.value(value)
                for target in targets:
                    self.bind(target, result)
            case ast.AnnAssign(target, _, value):
                self.bind(target, self.value(value) if value else unknown())
            case ast.AugAssign(target, operator, value):
                self.bind(target, self.value(ast.BinOp(target, operator, value)))
            case ast.Delete(targets):
                for target in targets:
                    self.bind(target, just(ABSENT))
            case ast.If(test, body, otherwise):
                walk.branch(self.value(test), partial(block, body), partial(block, otherwise))
            case ast.For() | ast.AsyncFor():
                self.loop(node.target, node.iter, partial(block, node.body))
                walk.maybe(partial(block, node.orelse))
            case ast.While(test, body, otherwise):
                walk.loop([unknown()], lambda _: block([test, *body]))
                walk.maybe(partial(block, otherwise))
            case ast.With() | ast.AsyncWith():
                for item in node.items:
                    self.bind(item.optional_vars, self.value(item.context_expr))
                block(node.body)
            case ast.Try() | ast.TryStar():
                try:
                    self.one_of([node.body + node.orelse, *(h.body for h in node.handlers)])
                finally:
                    block(node.finalbody)
            case ast.Match(subject, cases):
                self.value(subject)
                for capture in (found for case in cases for found in ast.walk(case.pattern)):
                    if isinstance(capture, ast.MatchAs | ast.MatchStar) and capture.name:
                        walk.assign(capture.name, unknown(), local=True)
                self.one_of([*(case.body for case in cases), []])
            case ast.Return(value):
                walk.leave("return", self.value(value))
            case ast.Break() | ast.Continue():
                walk.leave("break" if isinstance(node, ast.Break) else "continue")
            case ast.Raise(error):
                self.value(error)
                walk.leave("exit")
            case ast.Global(names) | ast.Nonlocal(names):
                walk.scope.fields |= {f"global {name}": NOTHING for name in names}
            case ast.FunctionDef() | ast.AsyncFunctionDef():
                walk.assign(node.name, self.function(node), local=True)
            case ast.ClassDef(name):
                known_as = [name, *(getattr(member, "name", "") for member in node.body)]
                made = walk.function(
                    node, partial(self.instance, node), known_as, self.source.is_library
                )
                walk.assign(name, made, local=True)
            case ast.Import(names):
                for alias in names:
                    name = alias.name if alias.asname else alias.name.partition(".")[0]
                    if name != alias.name and has(inner := self.module(alias.name, 0), "module"):
                        walk.unresolved.update(entries(inner, "module"))
                    walk.assign(alias.asname or name, self.module(name, 0), local=True)
            case ast.ImportFrom(name, names, level):
                module = self.module(name or "", level)
                for alias in names:
                    if alias.name == "*":
                        walk.update(just(walk.scope), _as_object(module))
                    found = walk.member(module, just(alias.name))
                    if has(module, "module") and may_be_unknown(found):
                        files = self.files_of(f"{name or ''}.{alias.name}", level)
                        found = walk.module(files) or found
                    walk.assign(alias.asname or alias.name, found, local=True)
            case _:
                self.value(node)

    def one_of(self, bodies: Sequence[Sequence[ast.AST]]) -> Value:
        first = partial(self.block, bodies[0])
        if not bodies[1:]:
            return first()
        return self.walk.branch(unknown(), first, partial(self.one_of, bodies[1:]))

    def loop(self, target: ast.AST, source: ast.AST, body: Callable[[], Value]) -> Value:
        def turn(item: Value) -> None:
            self.bind(target, item)
            body()

        return self.walk.loop(items(self.value(source)), turn)

    def files_of(self, module: str, level: int) -> list[Path]:
        base = self.folder.joinpath(*[".."] * (level - 1), *module.split("."))
        return [base.parent / f"{base.name}.py", base / "__init__.py"]

    def module(self, name: str, level: int) -> Value:
        places = self.files_of(name, level)
        package = name.partition(".")[0]
        is_sdk = package in ("honcho", "honcho_core") and not level
        if not is_sdk and (found := self.walk.module(places)):
            return found
        is_well_known = is_sdk or package in sys.stdlib_module_names or package in _PACKAGES
        may_be_own = "honcho" in name.lower() or "sys.path" in self.source.text
        if level or (may_be_own and not is_well_known):
            return self.walk.not_followed(name or "a module beside it")
        if not is_well_known and os.path.isdir(places[1].parent):  # noqa: PTH112
            return self.walk.not_followed(name)  # A package without `__init__.py`.
        return just(Unknown(name))

    def bind(self, target: ast.AST | None, value: Value) -> None:
        match target:
            case ast.Name(name):
                self.walk.assign(name, value, local=f"global {name}" not in self.walk.scope.fields)
            case ast.Attribute(owner, name):
                self.walk.set_member(self.value(owner), just(name), value)
            case ast.Subscript(owner, key):
                self.walk.set_member(self.value(owner), self.value(key), value)
            case ast.Tuple(parts) | ast.List(parts):
                if any(isinstance(part, ast.Starred) for part in parts):
                    value = unknown()
                for index, part in enumerate(parts):
                    self.bind(part, self.walk.member(value, just(str(index))))
            case ast.Starred(inner):
                self.bind(inner, unknown())

    def value(self, node: ast.AST | None) -> Value:
        walk, value = self.walk, self.value
        walk.step()
        if isinstance(node, ast.expr) and hasattr(node, "lineno"):
            last = node.end_lineno if isinstance(node, ast.Constant | ast.Attribute) else None
            self.source.visited.update(range(node.lineno - 1, last or node.lineno))
        match node:
            case None:
                return NOTHING
            case ast.Constant(constant):
                if isinstance(constant, str | bool | None):
                    return just(constant)
                if isinstance(constant, bytes):
                    return just(constant.decode(errors="replace"))
                if isinstance(constant, int | float) and abs(constant) < 1e15:
                    return just(float(constant))
            case ast.Name(name):
                return walk.lookup(name)
            case ast.JoinedStr(parts):
                return joined(map(value, parts))
            case ast.FormattedValue(inner, -1, None) | ast.Await(inner) | ast.Expr(inner):
                return value(inner)
            case ast.NamedExpr(target, inner):
                self.bind(target, result := value(inner))
                return result
            case ast.Attribute(owner, name):
                return self.caller.attribute(value(owner), just(name))
            case ast.Subscript(owner, key):
                return walk.member(value(owner), value(key))
            case ast.BinOp(left, ast.Add()):
                return added(value(left), value(node.right))
            case ast.BinOp(left, ast.Mod(), right) if isinstance(text := only(value(left)), str):
                given = right.elts if isinstance(right, ast.Tuple) else [right]
                return formatted(text, PERCENT, Arguments(list(map(value, given)), {}))
            case ast.BinOp(left, ast.BitOr(), right):
                return value(ast.Dict([None, None], [left, right]))
            case ast.BoolOp(operator, [left, *others]):
                rest = partial(value, ast.BoolOp(operator, others) if others[1:] else others[0])
                if isinstance(operator, ast.Or):
                    return walk.default(value(left), rest)
                return walk.branch(value(left), rest, lambda: just(False))
            case ast.UnaryOp(ast.Not(), operand):
                return negated(value(operand))
            case ast.Compare(left, [ast.Eq() | ast.Is()], [right]):
                return equal(value(left), value(right))
            case ast.Compare(left, [ast.NotEq() | ast.IsNot()], [right]):
                return negated(equal(value(left), value(right)))
            case ast.IfExp(test, then, otherwise):
                return walk.branch(value(test), partial(value, then), partial(value, otherwise))
            case ast.List(parts) | ast.Tuple(parts) | ast.Set(parts):
                return list_of(self.spread(parts))
            case ast.Dict(keys, values):
                table = just(Container())
                for field, held in zip(keys, map(value, values), strict=True):
                    if field:
                        walk.set_member(table, value(field), held)
                    else:
                        walk.update(table, held)
                return table
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self.comprehension(node)
            case ast.Lambda():
                return self.function(node)
            case ast.Call(ast.Attribute(owner, name)):
                return self.caller.method(value(owner), name, self.arguments(node))
            case ast.Call(callee):
                return self.caller.call(value(callee), self.arguments(node))
        for child in ast.iter_child_nodes(node):
            value(child)
        return unknown()

    def spread(self, nodes: Sequence[ast.expr]) -> list[Value]:
        return [
            item
            for node in nodes
            for item in (
                items(self.value(node.value))
                if isinstance(node, ast.Starred)
                else [self.value(node)]
            )
        ]

    def arguments(self, node: ast.Call) -> Arguments:
        arguments = Arguments(self.spread(node.args), {})
        for keyword in node.keywords:
            given = self.value(keyword.value)
            arguments.named.update(
                {keyword.arg: given} if keyword.arg else entries(given, "object")
            )
        starred = any(isinstance(given, ast.Starred) for given in node.args)
        if starred and any(map(may_be_unknown, arguments.positional)):
            arguments.named[REST] = unknown()
        return arguments

    def comprehension(
        self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp
    ) -> Value:
        walk = self.walk
        result = just(Container(kind="object" if isinstance(node, ast.DictComp) else "list"))

        def produce(clauses: Sequence[ast.comprehension | ast.expr]) -> Value:
            clause, rest = clauses[0] if clauses else None, partial(produce, clauses[1:])
            if isinstance(clause, ast.comprehension):
                self.loop(clause.target, clause.iter, rest)
            elif clause:
                walk.branch(self.value(clause), rest)
            elif isinstance(node, ast.DictComp):
                walk.set_member(result, self.value(node.key), self.value(node.value))
            else:
                walk.append(result, self.value(node.elt))
            return NOTHING

        with walk.using(scope=Container(parent=walk.scope)):
            parts: list[ast.comprehension | ast.expr] = []
            for clause in node.generators:
                parts += [clause, *clause.ifs]
            produce(parts)
        return result

    def function(self, node: Definition, owner: Value | None = None) -> Value:
        def body(given: Arguments) -> Value:
            arguments = Arguments([owner, *given.positional], given.named) if owner else given
            self.bind_parameters(declared, defaults, arguments)
            if isinstance(node, ast.Lambda):
                return self.value(node.body)
            self.block(node.body)
            return unknown() if is_generator else NOTHING

        is_generator = _is_generator(node)
        declared = node.args
        written = (*declared.defaults, *declared.kw_defaults)
        defaults = [self.value(default) if default else None for default in written]
        if getattr(node, "decorator_list", None):  # A decorator may call it.
            self.walk.unresolved.add(node)
        return self.walk.function(node, body, [getattr(node, "name", "")], self.source.is_library)

    def bind_parameters(
        self, declared: ast.arguments, defaults: list[Value | None], given: Arguments
    ) -> None:
        ordered, named = [*declared.posonlyargs, *declared.args], dict(given.named)
        defaults = [*[None] * (len(ordered) - len(declared.defaults)), *defaults]
        named |= dict(zip((p.arg for p in ordered), given.positional, strict=False))
        parameters = [*ordered, *declared.kwonlyargs]
        for parameter, default in zip(parameters, defaults, strict=True):
            fallback = default or unknown()
            fallback = either(fallback, unknown()) if default and REST in named else fallback
            stated = named.pop(parameter.arg, just(ABSENT))
            value = paired(stated, fallback, lambda one, other: other if one is ABSENT else one)
            self.walk.assign(parameter.arg, value if ABSENT in atoms(stated) else stated, True)
        if declared.vararg:
            extra = list_of(given.positional[len(ordered) :], more=REST in named)
            self.walk.assign(declared.vararg.arg, extra, local=True)
        if declared.kwarg:
            self.walk.assign(declared.kwarg.arg, just(Container(named)), local=True)

    def instance(self, node: ast.ClassDef, given: Arguments) -> Value:
        """Without `__init__`, the annotated names are the parameters, as in a dataclass."""
        table = Container(kind="instance")
        declared, data = [], []
        for member in node.body:
            match member:
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    marks = " ".join(map(ast.unparse, member.decorator_list))
                    method = self.function(member, None if "staticmethod" in marks else just(table))
                    table.fields[member.name] = unknown() if "property" in marks else method
                    if member.name.startswith("__"):  # Python itself calls it.
                        self.walk.unresolved.add(member)
                case ast.Assign([ast.Name(name)], value):
                    table.fields[name] = self.value(value)
                    data.append(name)
                case ast.AnnAssign(ast.Name(name), _, value):
                    table.fields[name] = self.value(value) if value else unknown()
                    declared.append(name)
                    data.append(name)
        if node.bases or REST in given.named:
            # A base class, such as pydantic's, may fill them from elsewhere.
            table.fields |= {name: either(table.fields[name], unknown()) for name in data}
        if "__init__" in table.fields:
            self.caller.call(table.fields["__init__"], given)
        elif not node.bases:
            table.fields |= dict(zip(declared, given.positional, strict=False)) | given.named
            self.caller.call(table.fields.get("__post_init__") or unknown(), Arguments([], {}))
        return just(table)


@lru_cache(maxsize=1024)
def _is_generator(node: Definition) -> bool:
    return any(isinstance(inner, ast.Yield | ast.YieldFrom) for inner in ast.walk(node))


def _as_object(module: Value) -> Value:
    return each(
        module, lambda m: just(Container(m.fields)) if isinstance(m, Container) else just(m)
    )
