#!/usr/bin/env bats
# Functions, JSON members and regular expressions, in conditions and templates.

load helpers

# usage: evaluate VALUE FUNCTIONS
evaluate() {
    hashtool -n -r -e 'HSET h n 4' -e "HSET h f '$1'" QUERY h RETURN "f|$2" | tail -n 1
}

@test "each function gives its result" {
    while IFS=';' read -r value functions expected; do
        gives "$expected" evaluate "$value" "$functions"
    done <<'END'
ÉCOLE Ж;lower;école ж
école ж;upper;ÉCOLE Ж
  a b ;trim;a b
名前x;len;3
名前xy;substr(1,2);前x
abcdef;substr(-2);ef
a1b22;replace(\d+,<{match}>);a<1>b<22>
ab;replace("(a),?(b)",{match2}{match1});ba
abc;replace(.*,x);x
0.1;add(0.2);0.3
10.50;sub(.n);6.50
9223372036854775807;mul(10);92233720368547758070
1;div(3);0.33333333333333333
-0.005;round(2);-0.01
1e3;add(1);1001
1700000000;date;2023-11-14T22:13:20Z
1700000000123;date;2023-11-14T22:13:20.123Z
-1.5;date;1969-12-31T23:59:58.500Z
2023-11-14T23:13:20+01:00;epoch;1700000000
hi;base64|unbase64|base64;aGk=
abc;sha256|substr(0,8);ba7816bf
abc;add(1)|default(none);none
1;div(0)|default(.n);4
END
}

@test "hmac agrees with OpenSSL, and takes its secret from a file or the environment" {
    expected=$(printf ada | openssl dgst -sha256 -hmac 'the key' | sed 's/.* //')
    HASHTOOL_SECRET='the key' gives "${expected:0:16}" evaluate ada hmac
    echo 'the key' >secret
    gives "$expected" hashtool dump.rdb --secret-file secret -r EACH user:2 ECHO '{.name|lower|hmac(64)}'
    refuses 2 'needs a secret' hashtool dump.rdb EACH user:2 ECHO '{key|hmac}'
    refuses 2 'is empty' hashtool dump.rdb --secret-file /dev/null DBSIZE
}

@test "a dotted name is a field, or else a member of JSON" {
    cat >data.redis <<'END'
HSET a prefs '{"theme": "dark", "tags": [{"id": 7}], "x.y": true}'
HSET b prefs.theme light prefs '{"theme": "ignored"}'
HSET c prefs 'not json'
SET s '{"user": {"id": 9}}'
END
    gives $'dark,7,true\nlight,,\n,,' bash -c "hashtool data.redis -t csv QUERY '*' RETURN prefs.theme,prefs.tags.0.id,prefs.x.y | tail -n +2"
    gives '["a"]' hashtool data.redis --where prefs.theme=dark KEYS '*'
    gives '["s"]' hashtool data.redis --where '_value.user.id>8' KEYS '*'
}

@test "conditions take functions and regular expressions" {
    while IFS=';' read -r condition expected; do
        gives "$expected" hashtool dump.rdb --where "$condition" KEYS '*'
    done <<'END'
name|upper=ADA;["user:2"]
name|len>3 AND age|mul(2)=56.0;["user:1"]
(email=~^(ada|bo)@) OR name=~"(?i)^LIN$";["user:2","user:3"]
_type=list AND _len=2;["queue"]
END
    gives '{"u:grace":1}' hashtool users.csv --key 'u:{.name|lower}' EACH u:grace EXISTS {}
}

@test "an invalid expression is refused with its column, before any input is read" {
    while IFS=';' read -r condition cause; do
        refuses 2 "$cause" hashtool --where "$condition" </dev/zero
    done <<'END'
name|lowr=a;column 6: unknown function 'lowr'
lower(name)=a;column 6: a function follows its operand
age|add(x)>1;column 9: expected a number
name|substr=a;column 12: expected substr(start[,count])
name=~a[;column 9: invalid regular expression
END
    refuses 2 'limit of 256' hashtool dump.rdb --where "a$(printf '|add(.a%.0s' {1..300})"
}

@test "limits on backtracking and digits end the run, and name the key" {
    hashtool -n -q -o slow.rdb HSET k f "$(printf 'a%.0s' {1..60})!b" n "$(printf '9%.0s' {1..38})"
    for plan in auto load; do
        refuses 4 backtracking hashtool slow.rdb --plan $plan -k EACH '*' WHERE 'f=~^(a|aa)+b' HLEN {}
        says "key 'k'"
        refuses 4 '38 significant digits' hashtool slow.rdb --plan $plan -o new.rdb EACH '*' HSET {} n '{.n|add(1)}'
    done
    assert [ ! -e new.rdb ]
}

@test "a field that no hash has gets a notice with the nearest name" {
    gives '[]' hashtool dump.rdb --where 'ctiy=Oslo' KEYS '*'
    says "has the field 'ctiy' (did you mean 'city'?)"
    gives '{}' hashtool dump.rdb EACH 'user:*' WHERE emial HLEN {}
    says "did you mean 'email'?"
}

@test "--help explains QUERY, EACH, WHERE and every function" {
    for topic in QUERY EACH WHERE REPLACE; do
        hashtool --help $topic | grep -q '^  hashtool dump.rdb'
    done
    assert_equal "$(hashtool --help functions | wc -l)" 18
}
