"""SeaweedFS as an S3 server that checks signatures, on loopback and with its telemetry off."""

import contextlib
import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from checks import wait_until
from installed import SEAWEED

ACCESS_KEY, SECRET_KEY = "seaweed-dummy", "seaweed/dummy+secret"


def _port_flags():
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
    with contextlib.ExitStack() as held:
        return {name: held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for name in names}


class Seaweed:
    """`client` is boto3's. A server started with `flags` and `env` reads from here."""

    def __init__(self, folder):
        identity = {"name": "tests", "credentials": [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}]}
        (folder / "s3.json").write_text(json.dumps({"identities": [identity | {"actions": ["Admin"]}]}))
        settings = _port_flags() | {
            "ip": "127.0.0.1",
            "ip.bind": "127.0.0.1",
            "dir": folder,
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 1000,
            "volume.minFreeSpace": "10MiB",
            "filer.localSocket": "filer.sock",
            "s3": "true",
            "s3.config": "s3.json",
            "s3.localSocket": "s3.sock",
            "s3.port.iceberg": 0,
        }
        self.url = f"http://127.0.0.1:{settings['s3.port']}"
        self.flags = ["--s3-endpoint", self.url]
        self.env = {"AWS_ACCESS_KEY_ID": ACCESS_KEY, "AWS_SECRET_ACCESS_KEY": SECRET_KEY}
        self.client = boto3.client(
            "s3",
            endpoint_url=self.url,
            aws_access_key_id=ACCESS_KEY,
            aws_secret_access_key=SECRET_KEY,
            config=Config(s3={"addressing_style": "path"}, retries={"total_max_attempts": 1}),
        )
        self._log = folder / "weed.log"
        with self._log.open("wb") as log:
            command = [SEAWEED / "bin/weed", "server", *(f"-{name}={value}" for name, value in settings.items())]
            # By default a bucket takes seven volumes, and the tests make too many buckets for that.
            env = {"HOME": str(folder), "TMPDIR": str(folder), "WEED_MASTER_VOLUME_GROWTH_COPY_1": "1"}
            self._process = subprocess.Popen(command, cwd=folder, env=env, stdout=log, stderr=log)

    def wait_until_ready(self):
        def takes_a_file(bucket):
            assert self._process.poll() is None, self._log.read_text()
            with contextlib.suppress(BotoCoreError, ClientError):
                self.client.create_bucket(Bucket=bucket)
            with contextlib.suppress(BotoCoreError, ClientError):
                return self.client.put_object(Bucket=bucket, Key="file", Body=b"ready")

        # For some seconds after its start, SeaweedFS gives a volume to the first bucket only.
        wait_until(lambda: takes_a_file("first") and takes_a_file("second"))

    def upload(self, folder):
        """Makes a bucket of the folder's name, with its files."""

        def put(path):
            self.client.put_object(Bucket=folder.name, Key=str(path.relative_to(folder)), Body=path.read_bytes())

        self.client.create_bucket(Bucket=folder.name)
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(put, (path for path in folder.rglob("*") if path.is_file())))

    def stop(self):
        self._process.kill()
        self._process.wait()
