import json


def test_shopify_gains_exactly_84_concepts(taxotui, real_data):
    old, new = (real_data / "taxonomies" / f"shopify-2024-{month}.txt" for month in ("07", "10"))
    assert taxotui.json("import", old, "--name", "shopify")["concepts"] == 10_281
    assert taxotui.json("import", new, "--name", "shopify")["version"] == 2
    assert taxotui.json("diff", "v1", "v2")["counts"] == {"added": 84}


def test_google_renames_are_told_from_moves(taxotui, real_data):
    for year in (2019, 2021):
        taxotui("import", real_data / "taxonomies" / f"google-{year}.txt", "--name", "google")
    assert taxotui.json("diff", "v1", "v2")["counts"] == {"added": 13, "renamed": 32, "reordered": 6}


def test_the_wos_reply_gives_exactly_its_paths(taxotui, real_data):
    taxotui(
        "examples",
        "import",
        real_data / "corpora" / "wos.csv",
        "--text",
        "text",
        "--labels",
        "domain,area",
        "--create",
    )
    hiv, reply = taxotui.json("show", "HIV/AIDS")["id"], real_data / "refinement" / "wos.reply.json"
    taxotui("refine", "--reply", reply, "--accept", "all")
    leaves = taxotui.sql(
        "FROM concepts_at('wos', 2) SELECT replace(path, ' > ', '/') WHERE NOT deprecated"
        " AND id NOT IN (SELECT parent_id FROM concepts_at('wos', 2) WHERE parent_id IS NOT NULL)"
    )
    assert len(leaves) == 130 and {path for (path,) in leaves} == set(json.loads(reply.read_text()).values())
    assert not taxotui.json("show", hiv)["deprecated"]
    assert ("CS", "Computer Science") in taxotui.sql(
        "SELECT before, after FROM proposals WHERE kind = 'renamed'"
    )
