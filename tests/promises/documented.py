"""An extension that limits `griffe check` to what the manual shows. Without it, every module counts as public."""

import griffe

PACKAGES = {"audit", "bots", "client", "env", "protocol", "server", "service", "solver", "store", "testing"}
# Programs are handed these and never make one, so their constructors may change.
MADE_BY_THE_REFEREE = {
    *("Contract", "HandResult", "View", "Finding", "Report", "GameSummary", "GameView", "ServerInfo"),
    *("Watch", "AsyncWatch", "BlockingWatch", "Relay", "AsyncRelay", "BlockingRelay"),
}


class Documented(griffe.Extension):
    def on_package(self, *, pkg, **_):
        packages = [pkg, *(pkg[name] for name in PACKAGES if name in pkg.members)]
        exported = [*pkg["events"].members.values()]
        for package in packages:
            for member in package.members.values():
                member.public = member in packages or bool(member.is_exported)
                if member.is_exported:
                    exported.append(member)
        found = [each for each in exported if each.is_public and each.kind is griffe.Kind.CLASS]
        flatten({each.final_target if each.is_alias else each for each in found})


def flatten(classes):
    """griffe knows a base class by its module, so one that moved would count as removed."""
    names = {kind.name for kind in classes}
    ancestry = [(kind, kind.inherited_members, promised_bases(kind, names)) for kind in classes]
    for kind, inherited, bases in ancestry:
        add_attrs_constructor(kind)
        kind.members, kind.bases = inherited | kind.members, bases
        if kind.name in MADE_BY_THE_REFEREE:
            kind.members.pop("__init__", None)


def promised_bases(kind, exported):
    """The names of its ancestors that are exported, or that come from outside the package."""
    bases = [base for each in (kind, *kind.mro()) for base in each.bases if not isinstance(base, str)]
    return [
        griffe.ExprName(base.canonical_name)
        for base in bases
        if base.canonical_name in exported or not base.canonical_path.startswith("referee.")
    ]


def add_attrs_constructor(kind):
    """griffe does not know attrs. This gives it the order of the fields, and the defaults that are literals."""
    decorators = [str(each.value) for each in kind.decorators if each.callable_path.startswith("attrs.")]
    if not decorators or "__init__" in kind.members:
        return
    passed = "keyword-only" if "kw_only=True" in decorators[0] else "positional or keyword"
    parameters = [
        griffe.Parameter(
            field.name,
            kind=griffe.ParameterKind(passed),
            default="..." if isinstance(field.value, griffe.Expr) else field.value,
        )
        for field in kind.attributes.values()
        if field.annotation and "instance-attribute" in field.labels and not field.name.startswith("_")
    ]
    kind.set_member("__init__", griffe.Function("__init__", parameters=griffe.Parameters(*parameters)))
