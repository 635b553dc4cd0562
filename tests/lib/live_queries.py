"""usage: live_queries.py CHECK FIRST_SEED COUNT

Compares QUERY with DuckDB, and checks staging copies with real servers.
"""

import base64
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import collection_values
import content
from content import CLOCK_MS, NOW, Key
from generate import run_seeds
from live import SERVERS
from samples import FORMATS
from server import TOOLS, Server
from tool import hashtool

NUMBER = "try_cast({0} AS DECIMAL(18, 3))"
AGGREGATES = {
    "count()": "count(*)",
    "count({0})": "count({0})",
    "count_distinct({0})": "count(DISTINCT {0})",
    **{f"{name}({{0}})": f"{name}({NUMBER})::DOUBLE" for name in ("sum", "avg")},
    **{f"{name}({{0}}|add(0))": f"{name}({NUMBER})::DOUBLE" for name in ("min", "max")},
    "median({0})": f"median({NUMBER}::DOUBLE)",
    "quantile({0},0.9)": f"quantile_cont({NUMBER}::DOUBLE, 0.9)",
}
CONDITIONS = {
    "_key": "true",
    "price>=2.5": NUMBER.format("price") + " >= 2.5",
    "city|upper=ZÜRICH OR NOT level": "upper(city) = 'ZÜRICH' OR level IS NULL",
    "city=~^[LO]": "regexp_matches(city, '^[LO]')",
}


def generate_row(generator, number):
    row = {
        "city": generator.choice(["Oslo", "Lima", "Zürich", "7", None]),
        "level": generator.choice([str(generator.randint(-3, 12)), "3", "n/a", None]),
        "price": generator.choice([f"{generator.randint(-500, 9000) / 100:.2f}", "2.5", "free", None]),
    }
    return {"_key": f"r:{number}", "position": number, **row}


def get_sql_order(column, direction):
    number = NUMBER.format(column)
    text = f"CASE WHEN {number} IS NULL THEN {column} END"
    return f"{column} IS NULL, {number} IS NULL {direction}, {number} {direction}, {text} {direction}"


def generate_query(generator):
    """Returns the arguments of QUERY, and the same query in SQL."""
    condition = generator.choice(list(CONDITIONS))
    columns = generator.sample(["city", "level", "price"], generator.randint(1, 2))
    directions = [generator.choice(["ASC", "DESC"]) for _ in columns]
    limit = generator.choice([3, 40, 10**6])
    arguments = ["WHERE", condition, "LIMIT", limit]
    returned, selected, grouping, order = ["_key"], ["_key"], "", ["position"]
    if generator.random() < 0.6:
        arguments += ["GROUPBY", ",".join(columns)]
        returned, selected, grouping, order = [], [], "GROUP BY " + ", ".join(columns), ["min(position)"]
        for number, name in enumerate(generator.sample(list(AGGREGATES), 4)):
            operand = generator.choice(["level", "price"])
            returned.append(f"{name.format(operand)} AS a{number}")
            selected.append(f"{AGGREGATES[name].format(operand)} AS a{number}")
    if generator.random() < 0.8:
        arguments += ["SORTBY", ",".join(map(" ".join, zip(columns, directions, strict=True)))]
        order = [*map(get_sql_order, columns, directions), *order]
    sql = f"""SELECT {", ".join(columns + selected)} FROM read_json('rows.jsonl',
        columns={{_key: 'VARCHAR', position: 'INT', city: 'VARCHAR', level: 'VARCHAR', price: 'VARCHAR'}})
        WHERE {CONDITIONS[condition]} {grouping} ORDER BY {", ".join(order)} LIMIT {limit}"""
    return [*arguments, "RETURN", ",".join(columns + returned)], sql


def parse_rows(text):
    return [
        json.loads(line, parse_float=lambda digits: round(float(digits), 7)) for line in text.splitlines()
    ]


def check_duckdb(generator):
    """Random queries give DuckDB's rows, on 1 and 8 threads."""
    os.environ["HASHTOOL_BATCH_SIZE"] = "4096"
    Path("rows.jsonl").write_text("".join(json.dumps(generate_row(generator, n)) + "\n" for n in range(3000)))
    for _ in range(15):
        arguments, sql = generate_query(generator)
        subprocess.run([TOOLS / "peers/bin/duckdb", "-c", f"COPY ({sql}) TO 'expected.jsonl'"], check=True)
        expected = parse_rows(Path("expected.jsonl").read_text())
        for thread_count in (1, 8):
            output = hashtool(
                "rows.jsonl", "--threads", thread_count, "-t", "jsonl", "QUERY", "*", *arguments
            )
            assert parse_rows(output) == expected, arguments


def create_application(addresses):
    """Users, and indexes of them in every type, both small and large."""
    keys = {}
    for number, address in enumerate(addresses):
        fields = {b"email": (address, CLOCK_MS + 5000), address: (b'{"to": "%s"} ' % address * 9, None)}
        keys[0, b"user:" + address] = Key("hash", CLOCK_MS + 9000 + number, fields)
        keys[0, b"login:%d" % number] = Key("string", None, address)
    for count in (3, len(addresses)):
        members = addresses[:count]
        entries = [[b"%d-1" % n, [b"to", member]] for n, member in enumerate(members)]
        group = collection_values.Group(b"0-1", {members[1]}, {b"0-1": (members[1], 5, 1)})
        stream = collection_values.Stream(entries, entries[-1][0], {members[0]: group})
        values = {"list": members, "set": set(members), "zset": dict.fromkeys(members, 1.0), "stream": stream}
        keys |= {(0, f"{kind}:{count}".encode()): Key(kind, None, value) for kind, value in values.items()}
    return keys


def compute_pseudonym(address):
    command = ["openssl", "dgst", "-sha256", "-hmac", os.environ["HASHTOOL_SECRET"]]
    digest = subprocess.run(command, input=address, capture_output=True, check=True).stdout.split()[-1]
    return digest[:16] + b"@example.invalid"


def check_staging(generator):
    """A copy in any format is the same application, with OpenSSL's pseudonyms and no address."""
    os.environ["HASHTOOL_SECRET"] = f"secret {generator.random()}"
    addresses = [b"u%x@real.example" % generator.getrandbits(40) for _ in range(200)]
    expected = create_application(list(map(compute_pseudonym, addresses)))
    name = generator.choice(SERVERS[1:])
    with Server(name, clock_ms=CLOCK_MS) as server:
        server.pipe(content.as_commands(create_application(addresses)))
        server.call("SAVE")
        source = server.rdb_path.read_bytes()
    replace = ["REPLACE", "*", r"[\w.+-]+@[\w.-]+", "{match|lower|hmac}@example.invalid"]
    for format_name in FORMATS:
        copy = hashtool(NOW, "-d", "-t", format_name, *replace, stdin=source)
        decoded = b"".join(map(base64.b64decode, re.findall(rb"_base64:([\w+/=]+)", copy)))
        assert b"real.example" not in copy + decoded, format_name
        hashtool(NOW, "--grep", r"real\.example", "--exit-status", stdin=copy, statuses=(1,))
        with Server(
            name, rdb=hashtool(NOW, "-t", "rdb", "--target", name, stdin=copy), clock_ms=CLOCK_MS
        ) as server:
            content.assert_same(content.of_server(server), expected, (name, format_name))


if __name__ == "__main__":
    run_seeds(globals(), *sys.argv[1:])
