"""Commands about branches and tags."""

import click

from taxotui.cli import history
from taxotui.cli.base import Context, aligned, cli, command, group
from taxotui.models.words import count

branch: click.Group = group("branch", "List, create, switch, merge and delete branches.", "list")
branch.add_command(history.merge)


@command(branch, "list")
def list_branches(context: Context) -> None:
    """List the branches; * marks the current one."""
    from taxotui.workflows import branches

    found = branches.list_branches(context.project)
    rows = [
        ("*" * b.current, b.name, f"v{b.version}", f"+ {count(b.edits, 'edit')}" * bool(b.edits))
        for b in found
    ]
    context.report([b._asdict() for b in found], aligned(rows))


@command(branch)
@click.argument("name")
@click.argument("ref", required=False)
@click.option("--switch", is_flag=True, help="Switch to it too.")
def create(context: Context, name: str, ref: str | None, switch: bool) -> None:
    """Start a branch at REF, or at the latest version."""
    from taxotui.workflows import branches

    made = branches.create_branch(context.project, name, ref, switch=switch)
    where = "now on it" if switch else "`taxotui branch switch` goes to it"
    context.report(made._asdict(), f"Created {made.name} at v{made.version}; {where}")


@command(branch)
@click.argument("name")
def switch(context: Context, name: str) -> None:
    """Go to another branch. Each keeps its own draft."""
    from taxotui.workflows import branches

    now = branches.switch_branch(context.project, name)
    context.report(now._asdict(), f"Now on {now.name}, at v{now.version}")


@command(branch)
@click.argument("name")
def delete(context: Context, name: str) -> None:
    """Delete a branch. Its versions stay."""
    from taxotui.workflows import branches

    version = branches.delete_branch(context.project, name)
    context.report({"name": name, "version": version}, f"Deleted {name}, which was at v{version}")


@command(cli)
@click.argument("name", required=False)
@click.argument("ref", required=False)
@click.option("-d", "--delete", is_flag=True, help="Delete the tag.")
def tag(context: Context, name: str | None, ref: str | None, delete: bool) -> None:
    """Name a version, by default the latest; or list the tags."""
    from taxotui.workflows import branches

    if name is None and not delete:
        tags = branches.list_tags(context.project).items()
        records = [{"name": name, "version": version} for name, version in tags]
        context.report(records, aligned([(name, f"v{version}") for name, version in tags]))
    elif name is None:
        raise click.UsageError("Name the tag to delete.", click.get_current_context())
    elif delete:
        branches.delete_tag(context.project, name)
        context.report({"name": name}, f"Deleted the tag {name}")
    else:
        version = branches.create_tag(context.project, name, ref)
        context.report({"name": name, "version": version}, f"Tagged v{version} as {name}")
