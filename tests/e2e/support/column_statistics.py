"""Column statistics of each type."""

import datetime

TIME = datetime.datetime(2026, 7, 10, 9, 30, 0, 250_000, tzinfo=datetime.UTC)
COUNTS = {"NumberOfNulls": 1, "NumberOfDistinctValues": 2}
DATA = {
    "BOOLEAN": {"NumberOfTrues": 0, "NumberOfFalses": 2, "NumberOfNulls": 3},
    "DATE": {"MinimumValue": datetime.datetime(1969, 1, 1, tzinfo=datetime.UTC), "MaximumValue": TIME, **COUNTS},
    "DECIMAL": {"MinimumValue": {"UnscaledValue": b"\xff\x00\x85", "Scale": 2}, **COUNTS},
    "DOUBLE": {"MinimumValue": -0.1, "MaximumValue": 1e300, **COUNTS},
    "LONG": {"MinimumValue": -(2**63), "MaximumValue": 2**63 - 1, **COUNTS},
    "STRING": {"MaximumLength": 9, "AverageLength": 4.5, **COUNTS},
    "BINARY": {"MaximumLength": 9, "AverageLength": 4.5, "NumberOfNulls": 0},
}


def entry(name, kind="LONG"):
    data = {"Type": kind, f"{kind.title()}ColumnStatisticsData": DATA[kind]}
    return {"ColumnName": name, "ColumnType": kind.lower(), "AnalyzedTime": TIME, "StatisticsData": data}
