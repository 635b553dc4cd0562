"""What is timed, beside which peer, and which check the result must pass.

In a command, {NAME} is an input's path and OUT a file to save.
"""

from typing import NamedTuple

import checks
import resp
from inputs import DAY_MS, FUTURE_MS, Inputs
from server import Server

HALF_DAY_IN = FUTURE_MS + DAY_MS // 2
SCRUB = """local cursor = '0'
repeat
    local found = redis.call('SCAN', cursor, 'MATCH', 'user:*', 'COUNT', 1000)
    for _, key in ipairs(found[2]) do redis.call('HDEL', key, 'password') end
    cursor = found[1]
until cursor == '0'"""


class Redis(NamedTuple):
    """Loads `rdb`, is fed `pipe`, runs `call`, and saves, as far as given."""

    rdb: str | None = None
    pipe: str | None = None
    call: tuple[resp.Word, ...] = ()
    save: bool = False
    clock_ms: int = FUTURE_MS
    aof: str | None = None

    def label(self) -> str:
        steps = ["load"] * bool(self.rdb or self.aof) + ["pipe"] * bool(self.pipe)
        return "Redis: " + ", ".join(steps + [*self.call[:1]] + ["SAVE"] * self.save)

    def start(self, inputs: Inputs) -> Server:
        return Server(rdb=self.rdb and inputs[self.rdb], clock_ms=self.clock_ms, aof=self.aof and inputs[self.aof])

    def work(self, server: Server, inputs: Inputs) -> resp.Reply:
        """Returns the reply to `call`."""
        if self.pipe:
            with open(inputs[self.pipe], "rb") as commands:
                server.pipe(commands)
        answer = server.call(*self.call) if self.call else None
        if self.save:
            server.call("SAVE")
        return answer


class Program(NamedTuple):
    name: str
    command: str
    label: str = ""


class Job(NamedTuple):
    name: str
    command: str
    peer: Redis | Program
    goal: float  # the least ratio of the peer's time to hashtool's
    check: checks.Check
    megabytes: int | None = None  # the most memory that hashtool may take
    memory_share: float | None = None  # the same, as a share of Redis's


def duckdb(query: str) -> Program:
    return Program("duckdb", f'-c "SET threads=2; COPY ({query}) TO \'/dev/stdout\' (FORMAT json)"')


def to_json(name: str, goal: float) -> Job:
    return Job(f"{name}.rdb to JSON", f"hashtool {{{name}.rdb}}", Redis(f"{name}.rdb"), goal, checks.same_records, megabytes=16)


def stats(name: str, goal: float) -> Job:
    return Job(f"--stats on {name}.rdb", f"hashtool {{{name}.rdb}} --stats", Redis(f"{name}.rdb"), goal, checks.close_estimate, megabytes=32)


def measure_scaling(name: str, arguments: str) -> Job:
    peer = Program("hashtool", f"--threads 1 {arguments}", "one thread")
    return Job(f"two threads: {name}", f"hashtool --threads 2 {arguments}", peer, 1.7, checks.same_bytes)


def query(name: str, arguments: str, sql: str, goal: float, megabytes: int, source: str = "{users.rdb}") -> Job:
    peer = duckdb(sql.replace("FROM users", "FROM read_csv('{users.csv}')"))
    return Job(name, f"hashtool {source} -t jsonl QUERY 'user:*' {arguments}", peer, goal, checks.compare_rows, megabytes)


ADDRESSES = r"'[\w.+-]+@[\w.-]+' '{match|lower|hmac}@example.invalid'"
PSEUDONYMIZE = SCRUB.replace(
    "redis.call('HDEL', key, 'password')",
    "redis.call('HSET', key, 'email', redis.sha1hex('secret' .. redis.call('HGET', key, 'email')):sub(1, 16) .. '@example.invalid')",
)
PSEUDONYMIZED = Redis("users.rdb", call=("EVAL", PSEUDONYMIZE, 0), save=True)
BY_CITY = ("GROUPBY city RETURN 'city, count() AS n, avg(visits) AS mean'", "SELECT city, count(*) AS n, avg(visits) AS mean FROM users GROUP BY city")
USERS = Redis("users.rdb")
ONE_USER = Redis("users.rdb", call=("HGETALL", "user:777"))
SCRUBBED = Redis("users.rdb", call=("EVAL", SCRUB, 0), save=True)
BATCH = Redis("users.rdb", "batch.resp", save=True)
NOW = f"--now {FUTURE_MS}ms"

GOALS = [
    Job("one HGETALL", "hashtool {users.rdb} HGETALL user:777", ONE_USER, 12, checks.same_hash, megabytes=16),
    to_json("users", 7),
    Job("users.rdb to JSONL", "hashtool {users.rdb} -t jsonl", USERS, 3, checks.same_records, megabytes=16),
    Job("users.rdb to RESP", "hashtool {users.rdb} -t resp", USERS, 3, checks.same_data, megabytes=16),
    to_json("products", 3.5),
    to_json("wide", 8),
    to_json("sessions", 10),
    Job("EACH with WHERE", "hashtool {users.rdb} EACH 'user:*' WHERE 'age>=60' HGET {} email", USERS, 3, checks.same_seniors, megabytes=16),
    stats("users", 3),
    Job("scrub a field, RDB to RDB", "hashtool {users.rdb} -o OUT.rdb -q EACH 'user:*' HDEL {} password", SCRUBBED, 6, checks.same_data, megabytes=16),
    Job("sessions half a day in, to RDB", f"hashtool {{sessions.rdb}} --now {HALF_DAY_IN}ms -o OUT.rdb",
        Redis("sessions.rdb", save=True, clock_ms=HALF_DAY_IN + 1), 8, checks.same_once_expired, megabytes=16),
    Job("batch on users, to RDB", "hashtool {users.rdb} -f {batch.resp} -o OUT.rdb -q", BATCH, 4, checks.same_data, memory_share=0.6),
    Job("users as RESP to RDB", "hashtool {users.resp} -o OUT.rdb", Redis(pipe="users.resp", save=True), 4, checks.same_data, memory_share=0.75),
    Job("JSONL, one field dropped", "hashtool {users.jsonl} -d -t jsonl EACH '*' HDEL {} password",
        duckdb("SELECT * EXCLUDE (password) FROM read_json('{users.jsonl}')"), 2, checks.same_json, megabytes=64),
    Job("CSV to JSONL", "hashtool {users.csv} --key 'user:{.id}' -t jsonl",
        duckdb("SELECT 'user:' || id AS _key, * FROM read_csv('{users.csv}', all_varchar=true)"), 3, checks.same_json, megabytes=48),
    # Without -M, yq takes /dev/null for a terminal and spends its time on colours.
    Job("small JSON to YAML", "hashtool {small.json} -t yaml", Program("yq", "-M -p json -o yaml {small.json}"), 10, checks.same_yaml, megabytes=32),
    Job("small YAML to JSON", "hashtool {small.yaml}",
        Program("yq", "-M -o json -I 0 {small.yaml}"), 10, checks.same_document, megabytes=32),
    Job("one HGET on a tiny dump", "hashtool {tiny.json} HGET user:1 email",
        Program("jq", "'.\"user:1\".email' {tiny.json}"), 1.5, checks.same_document),
    Job("--diff of two users files", "hashtool --diff {users.rdb} {users+touches.rdb} -t resp", USERS, 1, checks.patches_to("users+touches.rdb")),
    Job("users.rdb to JSON, between two pipes", "cat {users.rdb} | hashtool | cat",
        Program("cat", "{users.rdb} | cat | cat", "the pipes alone"), 0.85, checks.same_as_run("{users.rdb}"), megabytes=16),
    Job("users.rdb to CSV", "hashtool {users.rdb} -t csv", USERS, 5, checks.same_when_reread, megabytes=16),
    Job("users.rdb to YAML", "hashtool {users.rdb} -t yaml", USERS, 0.8, checks.same_when_reread, megabytes=32),
    Job("DBSIZE", "hashtool {users.rdb} DBSIZE", USERS, 12, checks.same_key_count, megabytes=16),
    Job("KEYS", "hashtool {users.rdb} KEYS '*'", USERS, 8, checks.same_keys, megabytes=16),
    Job("bulk RENAME, RDB to RDB", "hashtool {users.rdb} -o OUT.rdb -q EACH 'user:*' RENAME {} 'u:{*}'",
        USERS, 2.5, checks.same_once_renamed, megabytes=64),
    Job("JSONL to JSONL", "hashtool {users.jsonl} -t jsonl",
        duckdb("SELECT * FROM read_json('{users.jsonl}')"), 3, checks.same_json, megabytes=48),
    Job("users.rdb to .json.zst", "hashtool {users.rdb} -o OUT.json.zst",
        Program("hashtool", "{users.rdb} | zstd -q -T2", "hashtool, zstd -T2"), 1.2, checks.same_as_run("{users.rdb}", "zstd -dc"), megabytes=64),
    to_json("app", 3),
    Job("app.rdb to RDB for Redis 6.2", "hashtool {app.rdb} --target redis-6.2 -o OUT.rdb",
        Redis("app.rdb", save=True), 4, checks.same_data, megabytes=16),
    Job("jobs.aof to RDB", "hashtool {jobs.aof} -o OUT.rdb", Redis(aof="jobs.aof", save=True), 5, checks.same_data, memory_share=1),
    query("QUERY: count and average by city", *BY_CITY, 3, 16),
    query("QUERY: top 10", "RETURN id,visits SORTBY 'visits DESC, id' LIMIT 10",
        "SELECT id, visits FROM users ORDER BY visits DESC, id LIMIT 10", 3, 16),
    query("QUERY: count_distinct", "RETURN 'count_distinct(email) AS n'", "SELECT count(DISTINCT email) AS n FROM users", 2, 96),
    Job("QUERY: all rows sorted, to CSV", "hashtool {users.rdb} -t csv QUERY 'user:*' SORTBY visits",
        Program("duckdb", '-c "SET threads=2; COPY (SELECT \'user:\' || id AS _key, * FROM read_csv(\'{users.csv}\') ORDER BY visits) TO \'/dev/stdout\'"'),
        2, checks.compare_sorted_tables, megabytes=256),
    query("QUERY: by city, on users.csv", *BY_CITY, 2, 48, "{users.csv} --key 'user:{.id}'"),
    Job("REPLACE in one field, RDB to RDB", "hashtool {users.rdb} -o OUT.rdb -q REPLACE 'user:*' FIELD email .+ '{match|hmac}@example.invalid'",
        PSEUDONYMIZED, 12, checks.check_pseudonyms, megabytes=16),
    Job("REPLACE everywhere, RDB to RDB", "hashtool {users.rdb} -o OUT.rdb -q REPLACE '*' " + ADDRESSES,
        PSEUDONYMIZED, 8, checks.check_pseudonyms, megabytes=64),
    Job("--grep for an address", r"hashtool {users.rdb} --grep 'uabcd\w*@example\.com' KEYS '*'", USERS, 4, checks.check_grep, megabytes=16),
    measure_scaling("RDB to JSON", "{users.rdb}"),
    measure_scaling("RDB to RESP", "{users.rdb} -t resp"),
    measure_scaling("JSONL to JSONL", "{users.jsonl} -t jsonl"),
]

# Other shapes and ways of calling, which need only beat the peer.
SHAPES = [
    query("QUERY: a million groups", "GROUPBY token RETURN 'token, sum(visits) AS n'",
        "SELECT token, sum(visits) AS n FROM users GROUP BY token", 1, 256),
    *(stats(name, 1) for name in ("wide", "sessions", "products")),
    *(to_json(name, 1) for name in ("distinct", "blobs", "binary", "mixed")),
    Job("one HGETALL from a pipe", "cat {users.rdb} | hashtool HGETALL user:777", ONE_USER, 1, checks.same_hash, megabytes=16),
    Job("users.rdb from a pipe to JSON", "cat {users.rdb} | hashtool", USERS, 1, checks.same_records, megabytes=16),
    Job("users.rdb to commands", "hashtool {users.rdb} -t commands", USERS, 1, checks.same_when_reread, megabytes=16),
    Job("users.rdb to zstd RDB", "hashtool {users.rdb} -o OUT.rdb.zst", Redis("users.rdb", save=True), 1, checks.same_when_reread, megabytes=16),
    Job("users JSONL to RDB", "hashtool {users.jsonl} -o OUT.rdb", Redis(pipe="users.resp", save=True), 1, checks.same_data, megabytes=64),
    Job("batch as text, from a pipe", "cat {batch.redis} | hashtool {users.rdb} -f - -o OUT.rdb -q", BATCH, 1, checks.same_data, memory_share=0.6),
    Job("commands on keys", "hashtool {users.rdb} -f {key_commands.resp} -o OUT.rdb -q",
        Redis("users.rdb", "key_commands.resp", save=True), 1, checks.same_data, memory_share=1),
    Job("distinct names, RESP to RDB", "hashtool {distinct.resp} -o OUT.rdb", Redis(pipe="distinct.resp", save=True), 1, checks.same_data),
    Job("HDELs on one huge hash", "hashtool {huge.rdb} -f {hdels.resp} -o OUT.rdb -q",
        Redis("huge.rdb", "hdels.resp", save=True), 1, checks.same_data),
    Job("HRANDFIELDs on one huge hash", "hashtool {huge.rdb} -f {hrandfields.resp} -t resp",
        Redis("huge.rdb", "hrandfields.resp"), 1, checks.all_fields),
    Job("HSCAN of one huge hash", "hashtool {huge.rdb} -t resp HSCAN huge 0 COUNT 100000000",
        Redis("huge.rdb", call=("EVAL", "return #redis.call('HSCAN', 'huge', 0, 'COUNT', 100000000)", 0)), 1, checks.all_fields),
    Job("100,000 clock steps", "hashtool {sessions.rdb} -f {clock_steps.resp} -o OUT.rdb -q",
        Redis("sessions.rdb", save=True, clock_ms=HALF_DAY_IN + 1), 1, checks.same_once_expired),
]
