"""What a run of the command printed."""

import json


def succeeded(done):
    assert done.returncode == 0, done.stderr
    return done.stdout


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records)
