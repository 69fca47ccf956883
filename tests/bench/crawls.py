"""Crawls of each format at two numbers of files in the same folders, and of folders whose files are unlike."""

import json
import os
import random
import time

from lakes import file_in_each_format
from report import Row, at_most, duration, size
from servers import BenchError, Gluepot

FOLDERS = 100
SHORTEST_CRAWL_SECONDS = 0.2
COLUMNS = 400
OPTIONAL_FIELDS = 40


def _crawl(folder, files):
    """The seconds for each file under s3/lake/t, and the server's peak memory."""
    with Gluepot(folder, ["--s3-dir", folder / "s3"]) as server:
        targets = {"S3Targets": [{"Path": "s3://lake/t"}]}
        combines = json.dumps({"Version": 1, "Grouping": {"TableGroupingPolicy": "CombineCompatibleSchemas"}})
        server.call("CreateCrawler", Name="c", Role="r", DatabaseName="lake", Targets=targets, Configuration=combines)
        server.call("StartCrawler", Name="c")
        while server.call("GetCrawler", Name="c")["Crawler"]["State"] != "READY":
            time.sleep(0.05)
        counted = server.call("GetTable", DatabaseName="lake", Name="t")["Table"]["Parameters"]["recordCount"]
        if int(counted) != files:
            raise BenchError(f"a crawl of {files} files of one row counted {counted}")
        [metrics] = server.call("GetCrawlerMetrics")["CrawlerMetricsList"]
        return (metrics["LastRuntimeSeconds"] - SHORTEST_CRAWL_SECONDS) / files, server.peak_memory()


def _crawl_copies(lab, content, files):
    folder = lab.new_folder()
    for number in range(files):
        path = folder / f"s3/lake/t/k={number % FOLDERS}/part-{number}"
        if number < FOLDERS:
            path.parent.mkdir(parents=True)
            path.write_bytes(content)
        else:
            os.link(path.with_name(f"part-{number % FOLDERS}"), path)
    return _crawl(folder, files)


def _csv(generator):
    """With a generator, one cell is empty."""
    empty = generator.randrange(COLUMNS) if generator else None
    cells = ("" if column == empty else "1" for column in range(COLUMNS))
    return ",".join(f"c{column}" for column in range(COLUMNS)) + "\n" + ",".join(cells) + "\n"


def _json(generator):
    """With a generator, each optional field is there in half of the files, so that hardly any two are alike."""
    names = (f"c{n}" for n in range(COLUMNS) if not generator or n >= OPTIONAL_FIELDS or generator.random() < 0.5)
    return json.dumps(dict.fromkeys(names, 1))


def _crawl_partitions(lab, content_of, partitions, generator=None):
    folder = lab.new_folder()
    for number in range(partitions):
        path = folder / f"s3/lake/t/k={number}/part"
        path.parent.mkdir(parents=True)
        path.write_text(content_of(generator))
    return _crawl(folder, partitions)


def run(lab):
    few, many = 5_000, 50_000
    for name, content in file_in_each_format().items():
        (base, base_peak), (seconds, peak) = (_crawl_copies(lab, content, files) for files in (few, many))
        label = f"{many:,} {name} files"
        yield Row(f"{label}: time for each", duration, seconds, f"of {few:,}", base, at_most(1.5))
        yield Row(f"{label}: peak memory", size, peak, f"of {few:,}", base_peak, at_most(1.2))

    for name, content_of in {"CSV with one empty column": _csv, "JSON with optional fields": _json}.items():
        for partitions in [10_000] if lab.quick else [10_000, 80_000]:
            alike, alike_peak = _crawl_partitions(lab, content_of, partitions)
            seconds, peak = _crawl_partitions(lab, content_of, partitions, random.Random(partitions))
            label = f"{partitions:,} partitions of {COLUMNS} columns, {name}"
            yield Row(f"{label}: time for each", duration, seconds, "alike files", alike, at_most(4))
            yield Row(f"{label}: peak memory", size, peak, "alike files", alike_peak, at_most(2))
