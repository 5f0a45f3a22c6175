"""Writing one's own scenario, for the tests of it."""

import re

import tomli_w

from pbem.board.hexmap import MapSpec
from pbem.engine.documents.decoder import convert
from pbem.engine.documents.tables import merged
from pbem.judge.scenarios.catalogue import find
from pbem.rules.great_redoubt.model.tables import standard_tables

from support.commands import pbem

SMALLEST = {
    "la-bataille": "gemioncourt",
    "borodino": "shevardino",
    "campaign-1806": "jena-auerstedt",
    "great-redoubt": "raevsky",
    "napoleon": "waterloo-1815",
}


def written(folder, scenario, name="mine.toml"):
    path = folder / name
    path.write_text(scenario if isinstance(scenario, str) else tomli_w.dumps(scenario), encoding="utf-8")
    return path


def faults(path):
    """The lines of a check that fails, without the folder."""
    return [
        line.strip().replace(f"{path.parent}/", "") for line in pbem("scenario", "check", path, status=1).splitlines()
    ]


def renumbered(name, numbering, low="even"):
    """A built-in scenario on the same map, whose hexes are called otherwise."""
    document = find(name)
    if document["rules"] == "great-redoubt":
        document["tables"] = merged({"flank": standard_tables()["flank"]}, document.get("tables", {}))
    board = {"size": document["map"]["size"], "numbering": document["map"].get("numbering", {})}
    old = convert(board, MapSpec, "", []).grid()
    new = convert(board | {"numbering": numbering, "low": low}, MapSpec, "", []).grid()

    def renamed(value):
        if isinstance(value, dict):
            return {key: renamed(each) for key, each in value.items()}
        if isinstance(value, list):
            return [renamed(each) for each in value]
        if isinstance(value, str) and re.fullmatch(r"\d{4}((-|\.\.)\d{4})?", value):
            return re.sub(r"\d{4}", lambda match: new.name(*old.column_and_row(match[0])), value)
        return value

    document = renamed(document)
    document["map"] |= {"numbering": numbering, "low": low}
    return document
