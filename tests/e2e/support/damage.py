"""Ways to harm a data folder, and to tell that one is unchanged."""

import re


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def flip_byte(path, position):
    with path.open("r+b") as file:
        file.seek(position)
        byte = file.read(1)[0]
        file.seek(position)
        file.write(bytes([byte ^ 0xFF]))


def index_offset(table_file):
    """Where its entries end and its description begins: the third varint after its footer's first byte."""
    varint = re.findall(rb"[\x80-\xff]*[\x00-\x7f]", table_file.read_bytes()[-52:])[2]
    return sum((byte & 0x7F) << 7 * place for place, byte in enumerate(varint))


def only(folder, pattern, holding=b""):
    (path,) = [path for path in (folder / "store").glob(pattern) if holding in path.read_bytes()]
    return path


def table_files(folder, family):
    """Oldest first. A file names its family among its properties, near its end."""
    return [path for path in sorted(folder.glob("store/*.sst")) if b"name" + family in path.read_bytes()[-4000:]]
