"""Makes resource links."""


def link_database(glue, name, target, **more):
    glue.create_database(DatabaseInput={"Name": name, "TargetDatabase": {"DatabaseName": target, **more}})


def link_table(glue, name, target, **more):
    (database, table), (target_database, target_table) = name.split("."), target.split(".")
    identifier = {"DatabaseName": target_database, "Name": target_table, **more}
    glue.create_table(DatabaseName=database, TableInput={"Name": table, "TargetTable": identifier})
