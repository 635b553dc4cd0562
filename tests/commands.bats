#!/usr/bin/env bats
# The commands: against Redis's recorded replies, and where hashtool differs.

load helpers

@test "replies are Redis 8.8's, byte for byte" {
    [[ $(uname -m) == x86_64 ]] || skip 'long double is not as in the recording'
    python_check transcript replay 2 "$TESTS_DIR/data/transcripts/resp2.gz"
    python_check transcript replay 3 "$TESTS_DIR/data/transcripts/resp3.gz"
}

@test "the field expiry family has a short form" {
    gives '2 [1,1,-2] [0] [60,60] [1] [-1] [1700000060000]' script 'HSET h a 1 b 2' \
        'HEXPIRE h 60 a b c' 'HEXPIRE h 90 NX a' 'HTTL h a b' 'HPERSIST h a' 'HPTTL h a' \
        'HPEXPIRETIME h b'
}

@test "HRENAME keeps the deadline and the place, and replaces the new name" {
    gives '3 [1] 1 0 1 {"c":"1","b":"2"} [60]' script 'HSET h a 1 b 2 c 3' 'HEXPIRE h 60 a' \
        'HRENAME h a c' 'HRENAME h a c' 'HRENAME h b b' 'HGETALL h' 'HTTL h c'
}

@test "HIMPORT replaces a hash from a prepared list of fields" {
    gives '"OK" 1 "OK" {"age":"28","name":"James"} 1 0 "OK" 1' script 'HIMPORT PREPARE u name age' \
        'HSET h old 1' 'HIMPORT SET h u James 28' 'HGETALL h' 'HIMPORT DISCARD u' \
        'HIMPORT DISCARD u' 'HIMPORT PREPARE v a' 'HIMPORT DISCARDALL'
    refuses 3 'no such fieldset' hashtool -n HIMPORT SET h u 1
    refuses 3 'duplicate field' hashtool -n HIMPORT PREPARE u a a
    refuses 3 'value count' hashtool -nq -e 'HIMPORT PREPARE u a b' HIMPORT SET h u 1
}

@test "OBJECT ENCODING follows the thresholds and never converts back" {
    gives '512 "listpack" 1 "hashtable" 2 "hashtable"' script "HSET h $(seq -f 'f%g 1' -s ' ' 512)" \
        'OBJECT ENCODING h' 'HSET h more 1' 'OBJECT ENCODING h' 'HDEL h more f1' 'OBJECT ENCODING h'
    gives '"OK" 1 "hashtable"' script 'CONFIG SET hash-max-zipmap-value 1' 'HSET h f long' 'OBJECT ENCODING h'
}

@test "DUMP and RESTORE carry a value with its field deadlines" {
    payload=$(hashtool dump.rdb -t text DUMP session:u1)
    gives $'"OK"\n[60,-1]\n5' hashtool dump.rdb -e "RESTORE copy 5000 $payload" \
        -e 'HTTL copy code token' TTL copy
    refuses 3 BUSYKEY hashtool dump.rdb -e "RESTORE user:1 0 $payload"
    refuses 3 'checksum' hashtool dump.rdb -e "RESTORE copy 0 ${payload/abc/abd}"
}

@test "a hash of many pages behaves like a dictionary that keeps its order" {
    python_check properties big_hash 1 3
}

@test "SCAN and HSCAN cursors hold across runs, and through removals" {
    { echo "HSET h $(seq -f 'f%g 1' -s ' ' 2000)" && seq -f 'SET k%g 1' 300; } | hashtool -o big.rdb
    for scan in 'HSCAN h:NOVALUES:2000' 'SCAN::301'; do
        IFS=: read -r command option total <<<"$scan"
        cursor=0
        : >seen
        while
            hashtool big.rdb -r -e "$command $cursor COUNT 100 $option" >page
            cursor=$(head -n 1 page)
            tail -n +2 page >>seen
            [[ $cursor != 0 ]]
        do :; done
        assert_equal "$(sort -u seen | wc -l) $(wc -l <seen)" "$total $total"
    done
    cursor=$(hashtool big.rdb HSCAN h 0 COUNT 1000 | jq -r '.[0]')
    hashtool big.rdb -e "HDEL h $(seq -f 'f%g' -s ' ' 900)" HSCAN h "$cursor" COUNT 5000 NOVALUES |
        tail -n 1 | jq -e '.[1] | index("f1100") and index("f2000")'
}

@test "--seed makes random commands repeatable" {
    draw() { hashtool dump.rdb "$@" -e 'HRANDFIELD user:1 -50 WITHVALUES' -e 'HRANDFIELD user:1 3' RANDOMKEY; }
    assert_equal "$(draw --seed 7)" "$(draw --seed 7)"
    assert_not_equal "$(draw --seed 7)" "$(draw --seed 8)"
    assert_not_equal "$(draw)" "$(draw)"
}

@test "replies in each format" {
    ask() { hashtool dump.rdb "$@" -e 'HGETALL cart:1' -e 'HMGET cart:1 apples none' HLEN cart:1; }
    gives $'{"apples":"3","total":"10.50"}\n["3",null]\n2' ask
    gives $'---\napples: "3"\ntotal: "10.50"\n---\n- "3"\n- null\n--- 2' ask -t yaml
    gives $'apples\n3\ntotal\n10.50\n3\n\n2' ask -r
    gives $'apples,3,total,10.50\n3,\n2' ask -t csv
    gives $'apples\t3\ttotal\t10.50\n3\t\n2' ask -t tsv
    gives $'1) "apples"\n2) "3"\n3) "total"\n4) "10.50"\n1) "3"\n2) (nil)\n(integer) 2' ask -t text
    assert_equal "$(ask -z | tr '\0' '|')" 'apples|3|total|10.50|3||2|'
    run -3 hashtool -n -k -t yaml GET
    assert_line "_error: ERR wrong number of arguments for 'get' command"
}

@test "RESTORE's options" {
    payload=$(hashtool dump.rdb -t text DUMP visits)
    gives '"OK" 5 "OK" -1 "OK" 0' script "RESTORE k 1700000005000 $payload ABSTTL IDLETIME 5" 'TTL k' \
        "RESTORE k 0 $payload FREQ 5 REPLACE" 'TTL k' "RESTORE k 5 $payload REPLACE ABSTTL" 'EXISTS k'
    refuses 3 'syntax error' hashtool -n -e "RESTORE k 0 $payload IDLETIME 5 FREQ 5"
    refuses 3 'Invalid FREQ' hashtool -n -e "RESTORE k 0 $payload FREQ 256"
    refuses 3 'Invalid TTL' hashtool -n -e "RESTORE k -1 $payload"
}
