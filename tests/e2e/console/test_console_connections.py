"""The console's view of connections."""

from playwright.sync_api import expect

SECRET = "hunter2"
REST = " The rest is hidden"
HARMLESS = [
    "jdbc:postgresql://db:5432/orders?sslmode=require",
    "jdbc:sqlserver://db\\main:1433;databaseName=orders;encrypt=true;",
    "jdbc:oracle:thin:@db:1521:ORCL",
    "jdbc:oracle:thin:@//db:1521/orders.example.com",
    "jdbc:oracle:thin://@db:1521/orders",
    "jdbc:oracle:thin:@(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=db)(PORT=1521))(CONNECT_DATA=(SID=ORCL)))",
    "jdbc:oracle:thin:@(DESCRIPTION = (ADDRESS = (HOST = db) (PORT = 1521))(CONNECT_DATA = (SERVICE_NAME = x)))",
    "jdbc:postgresql://db:5432/x?user=bob@corp.com",
    "jdbc:sqlserver://db;user=bob@corp.com;encrypt=true",
    "one:9092,two:9092",
    "one:9092, two:9092",
]
SHOWN_OF_SECRET = {
    f"jdbc:oracle:thin:@(DESCRIPTION = (HOST = db)(PASSWORD = {SECRET}))": "Hidden",
    f"jdbc:postgresql://etl:{SECRET}@db/x?user=bob@corp.com": "Hidden",
    f"jdbc:postgresql://db/x?user=bob:{SECRET}@corp.com": "Hidden",
    f"jdbc:postgresql://db/x?user=bob@corp.com&password=x@{SECRET}": "Hidden",
    f"jdbc:mysql://etl:12?user={SECRET}@db": "Hidden",
    f"one:9092, {SECRET}": "Hidden",
    f"jdbc:sqlserver://db;user=bob@corp.com;password={SECRET}": "jdbc:sqlserver://db;user=bob@corp.com;" + REST,
    f"mongodb://etl:{SECRET}@db/orders": "Hidden",
    f"mongodb://{SECRET}:12?x@db/orders": "Hidden",
    f"jdbc:oracle:thin:etl/{SECRET}@db": "Hidden",
    f"jdbc:db2://db:50000/orders:password={SECRET};": "Hidden",
    f"jdbc:teradata://db/USER=etl,PASSWORD={SECRET}": "Hidden",
    f"https://hooks.example.com/{SECRET}": "Hidden",
    f"jdbc:mysql://db/orders?user=etl&pwd={SECRET}": "jdbc:mysql://db/orders?user=etl" + REST,
    f"jdbc:sqlserver://db;password={{a;user={SECRET};b}}": "jdbc:sqlserver://db;" + REST,
}


def create(glue, name, kind, properties, **more):
    glue.create_connection(
        ConnectionInput={"Name": name, "ConnectionType": kind, "ConnectionProperties": properties} | more
    )


def test_an_address_shows_as_far_as_it_is_harmless(console, glue):
    console.open()
    console.link("Connections").click()
    expect(console.page.get_by_text("This catalog has no connections.")).to_be_visible()
    shown = {url: url for url in HARMLESS} | SHOWN_OF_SECRET
    for number, url in enumerate(shown):
        create(glue, f"<b>{number:02}</b>", "CUSTOM", {"CONNECTION_URL": url, "PASSWORD": SECRET})
    console.link("Connections").click()
    expect(console.rows().locator("td:nth-child(3)")).to_have_text(list(shown.values()))
    assert SECRET not in console.page.content()
    console.follow("<b>00</b>")
    assert HARMLESS[0] in console.text()


def test_a_connection_shows_its_harmless_values_and_marks_the_others(console, glue):
    harmless = {"HOST": "db", "JDBC_ENGINE": "mysql", "PORT": "3306", "USERNAME": "etl"}
    harmless["SECRET_ID"] = "arn:aws:secretsmanager:us-east-1:123456789012:secret:rds!db-abc-123"
    secret = {"PASSWORD": SECRET, "USER_NAME": f"etl/{SECRET}", "CUSTOM_JDBC_CERT_STRING": SECRET}
    network = {"SubnetId": "subnet-1", "SecurityGroupIdList": ["sg-1", "sg-2"]}
    create(glue, "c", "JDBC", harmless | secret, PhysicalConnectionRequirements=network)
    console.open("connections", "c")
    rows = harmless | dict.fromkeys(secret, "Hidden")
    expect(console.rows()).to_have_text([name + rows[name] for name in sorted(rows)])
    expect(console.fact("Subnet")).to_have_text("subnet-1")
    expect(console.fact("Security groups")).to_have_text("sg-1, sg-2")
    assert SECRET not in console.page.content()

    encryption = {"ConnectionPasswordEncryption": {"ReturnConnectionPasswordEncrypted": True, "AwsKmsKeyId": "k"}}
    glue.put_data_catalog_encryption_settings(DataCatalogEncryptionSettings=encryption)
    console.open("connections", "c")
    assert "It also has a password" in console.text()
    assert SECRET not in console.page.content()
