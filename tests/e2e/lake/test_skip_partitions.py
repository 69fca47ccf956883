"""SkipPartitions, against reading the whole listing."""

import itertools
import random

import pytest

from gluepot import GluepotError
from shapes import TABLE, add_partitions, create_table

PROJECTION = {
    "projection.enabled": "true",
    "projection.a.type": "integer",
    "projection.a.range": "0,19",
    "projection.b.type": "integer",
    "projection.b.range": "0,11",
}


@pytest.mark.parametrize("projected", [False, True])
@pytest.mark.parametrize("expression", ["", "b = 3", "a > 15 OR b < 2", "a = 99"])
def test_the_token_goes_on_after_the_skipped_matches(glue, catalog, projected, expression):
    location = {"Location": "s3://lake/t/"}
    create_table(glue, "a:int", "b:int", indexes={"i": ["b"]}, Parameters=PROJECTION, StorageDescriptor=location)
    add_partitions(glue, [[str(a), str(b)] for a, b in itertools.product(range(20), range(12))])

    def values(**token):
        query = {**TABLE, "Expression": expression, **token}
        page = catalog.call("ProjectPartitions", **query) if projected else glue.get_partitions(**query)
        assert "NextToken" not in page
        return [partition["Values"] for partition in page["Partitions"]]

    whole = values()
    for count in {1, len(whole) or 1, len(whole) + 1, *random.Random(1).sample(range(1, 100), 8)}:
        reply = catalog.call("SkipPartitions", **TABLE, Expression=expression, Count=count, Projected=projected)
        assert reply["Skipped"] == min(count, len(whole))
        assert (values(NextToken=reply["NextToken"]) if "NextToken" in reply else []) == whole[count:]


def test_a_skip_through_a_vast_projection_is_refused(glue, catalog):
    vast = PROJECTION | {"projection.a.range": f"0,{10**12}"}
    create_table(glue, "a:int", "b:int", Parameters=vast, StorageDescriptor={"Location": "s3://lake/t/"})
    with pytest.raises(GluepotError, match="At most 10000000 projected partitions"):
        catalog.call("SkipPartitions", **TABLE, Count=2**62, Projected=True)
