"""Assertions that the end-to-end tests share."""

import contextlib
import dataclasses

import pytest
from botocore.exceptions import ClientError


@dataclasses.dataclass
class Refusal:
    message: str = ""
    hint: str = ""


@contextlib.contextmanager
def refused(code, message=None):
    """Asserts that the block raises Glue's error `code`, with HTTP 400 and exactly `message` if that is given.

    Yields a Refusal, which is filled in when the block ends.
    """
    refusal = Refusal()
    with pytest.raises(ClientError) as caught:
        yield refusal
    response = caught.value.response
    refusal.message = response["Error"]["Message"]
    refusal.hint = response.get("Hint", "")
    assert response["Error"]["Code"] == code, refusal
    assert response["ResponseMetadata"]["HTTPStatusCode"] == 400
    if message is not None:
        assert refusal.message == message
