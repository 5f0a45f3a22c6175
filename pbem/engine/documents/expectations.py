"""What a type expects, in words for the person whose value it has refused."""

from msgspec import inspect

from pbem.engine.prose import listing
from pbem.notation.text import fold, suggestion

_LONGEST_QUOTED = 40


def choices(kind: object) -> list[str]:
    """The words that a type accepts, if it lists them."""
    return [word for member in _members(kind) for word in _words(member)]


def complaint(kind: object, value: object, suggest: bool) -> str:
    """Plain text is never repeated where text was wanted, since it may be a password."""
    members, words = _members(kind), choices(kind)
    wanted = listing((part for member in members for part in _wanted(member)), "or")
    text = f"should be {wanted}"
    if isinstance(value, str):
        spelled = [word for word in words if fold(word) == fold(value[:_LONGEST_QUOTED])]
        hint = suggestion(value, spelled or words) if suggest else ""
        if value.isdigit() and any(isinstance(member, inspect.IntType) for member in members):
            hint = "Leave out the quotes."
        return f'{text}, not "{value[:_LONGEST_QUOTED]}". {hint}'.strip(". " if not hint else " ")
    return text


def _members(kind: object) -> list[inspect.Type]:
    info = inspect.type_info(kind)
    members = info.types if isinstance(info, inspect.UnionType) else (info,)
    return [member for member in members if not isinstance(member, inspect.NoneType)]


def _words(info: inspect.Type) -> list[str]:
    if isinstance(info, inspect.EnumType):
        return [str(member.value) for member in info.cls]
    return [str(value) for value in info.values] if isinstance(info, inspect.LiteralType) else []


def _wanted(info: inspect.Type) -> list[str]:
    match info:
        case inspect.Metadata(extra_json_schema={"description": description}):
            return [description]
        case inspect.IntType() | inspect.FloatType():
            number = "a whole number" if isinstance(info, inspect.IntType) else "a number"
            if info.ge is not None:
                number += f" from {info.ge}"
            if info.le is not None:
                number += f" to {info.le}"
            return [number]
        case inspect.BoolType():
            return ["true", "false"]
        case inspect.StrType():
            return ["text in quotes"]
        case inspect.TupleType():
            return [f"a list of {len(info.item_types)}, in [ ]"]
        case inspect.CollectionType(min_length=least, max_length=most):
            return [f"a list of {least}{'' if least == most else ' or more'}, in [ ]" if least else "a list, in [ ]"]
    return [word if word[:1].isalpha() else f'"{word}"' for word in _words(info)] or ["a table"]
