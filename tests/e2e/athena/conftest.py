import json

import pytest

from athena_client import client_of


@pytest.fixture(params=["rest", "target"])
def athena(request, server, account):
    client = client_of(server, account)
    if request.param == "target":  # As botocore sent it up to 1.43.

        def keep(params, context, **_):
            context["members"] = params

        def rewrite(model, params, context, **_):
            params.update(method="POST", url=f"{server.url}/", body=json.dumps(context["members"]).encode())
            params["headers"]["X-Amz-Target"] = f"AmazonAthena.{model.name}"

        client.meta.events.register_last("before-parameter-build.athena", keep)
        client.meta.events.register("before-call.athena", rewrite)
    return client


@pytest.fixture
def sql(catalog):
    """sql(text) runs statements with `db` as their database, and returns their rows."""
    catalog.sql("CREATE DATABASE db")
    return lambda text: catalog.sql(text, database="db")
