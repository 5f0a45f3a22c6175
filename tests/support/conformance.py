"""What every rule set must keep to, judged from its source, so that a path which no game has taken counts too."""

import ast
import inspect
import pkgutil
import string
from collections import Counter
from functools import cache
from importlib import import_module

from pbem.engine import refusals
from pbem.engine.corrections import Correction
from pbem.engine.events import COMMON_EVENTS, Event
from pbem.engine.orders import COMMON_ORDERS, Order
from pbem.engine.refusals import Cause
from pbem.engine.rulebook import JUDGE

UNTOLD = "an id that cannot be told from the source"


def faults_of(rules):
    """Every way in which a rule set could accept an order that it then cannot run, store or report."""
    sources = _sources_of(rules)
    checks = (_order_faults, _event_faults, _rule_id_faults, _cause_faults, _correction_faults, _dice_faults)
    return sorted({fault for check in checks for fault in check(rules, sources)})


def _order_faults(rules, sources):
    declared = {*COMMON_ORDERS, *(kind.order_type for kind in rules.order_kinds)}
    for order_type in _concrete(Order, sources) - declared:
        yield f"the order {order_type.__name__} is in no OrderKind"
    phases = {phase.name: phase for phase in rules.phases}
    for kind in rules.order_kinds:
        name = kind.order_type.__name__
        if not issubclass(kind.order_type, Order):
            yield f"{name} is no order"
        elif kind.phase not in phases:
            yield f"the order {name} is for {kind.phase}, which is no phase"
        elif not (kind.obey or phases[kind.phase].run):
            yield f"nothing carries out the order {name}"
    words = Counter(word for verb in rules.verbs for word in verb.words)
    yield from (f'two verbs have the word "{word}"' for word, count in words.items() if count > 1)
    yield from _shared_tags(order_type for order_type in declared if issubclass(order_type, Order))


def _event_faults(rules, sources):
    worded = {*COMMON_EVENTS, *rules.own_events}
    for event_type in _concrete(Event, sources) - worded:
        yield f"the event {event_type.__name__} has no passage, so it cannot be stored or reported"
    replaced = {base for event_type in worded for base in event_type.__mro__[1:]}
    yield from _shared_tags(worded - replaced)


def _shared_tags(types):
    tags = Counter(each.__struct_config__.tag for each in types)
    return (f'two types are stored under the tag "{tag}"' for tag, count in tags.items() if count > 1)


def _rule_id_faults(rules, sources):
    """Whatever is given for a parameter or field named `rule`, or compared with one, must be in the rule book."""
    known = {*rules.rulebook().clauses, *(clause.id for clause in JUDGE.clauses)}
    methods = [method for source in sources for method in source.methods()]
    for source in sources:
        for expression, scope in source.rule_arguments(methods):
            for rule in source.strings(expression, scope) - known:
                yield f"{source.where(expression)} cites {rule}, which is no rule"
    tables = rules.printed_tables()
    for clause in rules.rulebook().clauses.values():
        if clause.table and clause.table not in tables:
            yield f"the rule {clause.id} names the table {clause.table}, which is not printed"


def _cause_faults(rules, sources):
    """A lapse is stored as its cause's id and its facts. The engine's own causes only ever refuse a line."""
    listed = {*rules.narrator_type.causes, *(each for each in vars(refusals).values() if isinstance(each, Cause))}
    for source in sources:
        for call in source.calls():
            if source.value(call.func) is Cause and source.module is not refusals:
                yield f"{source.where(call)} makes a Cause outside CAUSES.add, so its lapse cannot be worded"
            for cause in (each for each in source.values(call.func) if isinstance(each, Cause)):
                given = {keyword.arg for keyword in call.keywords}
                for fact in _facts_named(cause) - given if None not in given else ():
                    yield f"{source.where(call)} leaves out the fact {fact}, which the cause {cause.id} names"
        for cause in {each for each in vars(source.module).values() if isinstance(each, Cause)} - listed:
            yield f"the cause {cause.id} is not among the narrator's, so its lapse cannot be worded"


def _facts_named(cause):
    return {name for _, name, _, _ in string.Formatter().parse(cause.reason + cause.mend) if name is not None}


def _correction_faults(rules, sources):
    for source in sources:
        for call in source.calls():
            if isinstance(call.func, ast.Attribute) and call.func.attr == "applies" and call.args:
                correction = source.value(call.args[0])
                if not isinstance(correction, Correction):
                    yield f"{source.where(call)} should ask for a correction by its name"
                elif correction not in rules.corrections:
                    yield f"the correction {correction.id} is asked for, but is not among the rule set's"


def _dice_faults(rules, sources):
    """A case can load only the dice whose purposes are declared."""
    for source in sources:
        for call in source.calls():
            match call:
                case ast.Call(func=ast.Attribute(attr="roll"), args=[ast.Constant(value=str(purpose)), *_]):
                    if purpose not in rules.dice_purposes:
                        yield f"{source.where(call)} rolls for {purpose}, which is not among the dice purposes"


def _concrete(base, sources):
    """The subclasses of `base` that are meant to be used: those that are called, or that none derives from."""
    defined = {each for source in sources for each in source.classes() if issubclass(each, base)}
    called = [source.value(call.func) for source in sources for call in source.calls()]
    parents = {parent for each in defined for parent in each.__mro__[1:]}
    return {each for each in defined if each not in parents or each in called}


def _sources_of(rules):
    """The rule set's own modules, those of the shared rules that they import, and the engine's."""
    names = [*_modules_in(type(rules).__module__.rpartition(".")[0]), *_modules_in("pbem.engine")]
    for name in names:
        names += [other for other in _source(name).imports() if other.startswith("pbem.rules.") and other not in names]
    return [_source(name) for name in dict.fromkeys(names)]


def _modules_in(package):
    found = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    return [module.name for module in found]


class _Source:
    """One module, both as it is written and as it is when imported."""

    def __init__(self, name):
        self.module = import_module(name)
        self.tree = ast.parse(inspect.getsource(self.module))
        self._nodes = list(_scoped(self.tree, self.tree))

    def where(self, node):
        return f"{self.module.__name__}, line {node.lineno},"

    def imports(self):
        """The names of the modules that it imports from, even within a function."""
        for node, _ in self._nodes:
            if isinstance(node, ast.ImportFrom):
                yield node.module
                members = (getattr(import_module(node.module), alias.name, None) for alias in node.names)
                yield from (member.__name__ for member in members if inspect.ismodule(member))

    def classes(self):
        members = vars(self.module).values()
        return [each for each in members if inspect.isclass(each) and each.__module__ == self.module.__name__]

    def methods(self):
        """The methods that take a `rule`. A constructor is not among them, as it is called by its class."""
        functions = (each for owner in self.classes() for each in vars(owner).values() if inspect.isfunction(each))
        named = (function for function in functions if function.__name__ != "__init__")
        return [function for function in named if "rule" in inspect.signature(function).parameters]

    def calls(self):
        return [node for node, _ in self._nodes if isinstance(node, ast.Call)]

    def value(self, node):
        """The object that a global name, or an attribute of one, stands for; otherwise None."""
        if isinstance(node, ast.Attribute):
            owner = self.value(node.value)
            return None if owner is None else getattr(owner, node.attr, None)
        return vars(self.module).get(node.id) if isinstance(node, ast.Name) else None

    def values(self, node):
        """The same, for each branch of `a if ... else b`."""
        return self.values(node.body) + self.values(node.orelse) if isinstance(node, ast.IfExp) else [self.value(node)]

    def rule_arguments(self, methods):
        """Each expression that is given for a `rule`, is its default or is compared with it, with its scope."""
        for node, scope in self._nodes:
            if isinstance(node, ast.arguments):
                with_defaults = zip(reversed(node.args), reversed(node.defaults), strict=False)
                yield from ((default, scope) for parameter, default in with_defaults if parameter.arg == "rule")
            elif isinstance(node, ast.Call):
                yield from ((keyword.value, scope) for keyword in node.keywords if keyword.arg == "rule")
                yield from ((argument, scope) for argument in self._positional_rules(node, methods))
            elif isinstance(node, ast.Compare) and getattr(node.left, "attr", None) == "rule":
                yield from ((other, scope) for other in node.comparators if isinstance(other, ast.Constant))

    def _positional_rules(self, call, methods):
        """The type of an object is not known here, so any method of that name which could take the call counts."""
        callee, name = self.value(call.func), getattr(call.func, "attr", None)
        if callable(callee):
            candidates = [(callee, call.args)]
        else:
            candidates = [(method, [None, *call.args]) for method in methods if method.__name__ == name]
        for function, arguments in candidates:
            try:
                bound = inspect.signature(function).bind_partial(*arguments).arguments
            except (TypeError, ValueError):
                continue
            if "rule" in bound:
                yield bound["rule"]

    def strings(self, node, scope):
        """The strings that an expression may be. A `rule` that is only passed on is judged where it was given."""
        match node:
            case ast.Constant():
                return {node.value}
            case ast.IfExp():
                return self._any_of([node.body, node.orelse], scope)
            case ast.Dict():
                return self._any_of(node.values, scope)
            case ast.Subscript():
                return self.strings(node.value, scope)
            case ast.Call(func=ast.Attribute(attr="get", value=table)):
                return self._any_of([table, *node.args[1:]], scope)
            case ast.Attribute(attr="rule"):
                return set()
            case ast.Name() if assigned := list(_assignments(node.id, scope)):
                return self._any_of(assigned, scope)
            case ast.Name(id="rule") if any(
                isinstance(each, ast.arg) and each.arg == "rule" for each in ast.walk(scope)
            ):
                return set()
        value = self.value(node)
        return set(value.values()) if isinstance(value, dict) else {value if isinstance(value, str) else UNTOLD}

    def _any_of(self, nodes, scope):
        return set().union(*(self.strings(node, scope) for node in nodes))


_source = cache(_Source)


def _scoped(node, scope):
    """Each node below this one, with the outermost function that it stands in, or else the module."""
    for child in ast.iter_child_nodes(node):
        inner = child if isinstance(child, ast.FunctionDef) and isinstance(scope, ast.Module) else scope
        yield child, inner
        yield from _scoped(child, inner)


def _assignments(name, scope):
    """The expressions that a function assigns to a name, or that one of its loops takes it through."""

    def paired(target, value):
        if isinstance(target, ast.Name) and target.id == name:
            yield value
        elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            for pair in zip(target.elts, value.elts, strict=False):
                yield from paired(*pair)

    for node in ast.walk(scope) if isinstance(scope, ast.FunctionDef) else ():
        if isinstance(node, ast.Assign):
            yield from paired(node.targets[0], node.value)
        elif isinstance(node, ast.For) and isinstance(node.iter, ast.Tuple):
            for value in node.iter.elts:
                yield from paired(node.target, value)
