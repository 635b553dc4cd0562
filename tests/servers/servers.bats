#!/usr/bin/env bats
# Against real servers: make check-servers.

load ../helpers

@test "random commands get Redis 8.8's replies in RESP2" {
    python_check transcript live 2 1 20000
}

@test "random commands get Redis 8.8's replies in RESP3" {
    python_check transcript live 3 2 20000
}

@test "random commands on collections get Redis 8.8's replies" {
    WORKLOAD=small python_check transcript live 2 3 20000
    WORKLOAD=large python_check transcript live 3 4 6000
}

@test "the logs of Redis 6.2, 7.4, 8.8 and Valkey 9.1 replay to their digests" {
    python_check live_collections replay 1 2
}

@test "each server loads each mixed sample, as RDB and as RESP" {
    python_check live_collections mixed_samples 1 1
}

@test "MEMORY USAGE of collections is within 15% of Redis's" {
    python_check live_collections memory 1 2
}

@test "each sample has its digest and deadlines after every format" {
    python_check live samples 1 1
}

@test "Redis 6.2, 7.4, 8.8 and Valkey 9.1 load the RDB and RESP written for them" {
    python_check live targets 1 8
}

@test "--existing decides what happens to a live key" {
    python_check live existing 1 1
}

@test "the difference from A to B, applied to A in Redis, gives B" {
    python_check live patch 1 25
}

@test "DUMP payloads pass both ways" {
    python_check live payloads 1 10
}

@test "MEMORY USAGE is within a tenth of Redis's" {
    python_check live memory 1 5
}

@test "a dump split by slots and merged again has the same digest" {
    python_check live split 1 2
}

@test "random queries give DuckDB's rows" {
    python_check live_queries duckdb 1 4
}

@test "a staging copy keeps its indexes and TTLs, and no address" {
    python_check live_queries staging 1 3
}

@test "DuckDB sees the same strings" {
    python_check live duckdb 1 3
}

@test "the examples that use redis-cli work" {
    python_check examples --with-server "$SOURCE_DIR"/README.md "$SOURCE_DIR"/man/*
}
