#!/usr/bin/env bats
# QUERY.

load helpers

# Prints the rows as CSV on one line, after checking that both plans agree.
rows() {
    hashtool "$1" -t csv QUERY "${@:2}" >streamed
    hashtool "$1" --plan load -t csv QUERY "${@:2}" | cmp - streamed
    paste -sd ' ' streamed
}

@test "rows are selected, sorted and limited, with clauses in any order" {
    gives 'name,age Ada,36 James,28' rows dump.rdb 'user:*' LIMIT 2 SORTBY age DESC RETURN name,age
    gives 'n LIN JAMES' rows dump.rdb 'user:*' WHERE city=Oslo RETURN 'name|upper AS n' SORTBY 'n DESC'
    gives '_key,apples,total cart:1,3,10.50' rows dump.rdb 'cart:*'
    gives '_key,_field,_value user:3,tmp:b,2' rows dump.rdb 'user:*' FIELD 'tmp:*' WHERE '_value>1'
    gives 'name' rows dump.rdb 'user:*' RETURN name LIMIT 0
}

@test "numbers sort before text, missing values last, and ties in input order" {
    printf 'HSET %s\n' 'a v 10' 'b v abc' 'c w 1' 'd v 9.5' 'e v -2' 'f v 1e1' 'g v 9007199254740993' 'h v 9007199254740992' >data.redis
    gives '_key e d a f h g b c' rows data.redis '*' RETURN _key SORTBY v
    gives '_key b g h a f d e c' rows data.redis '*' RETURN _key SORTBY v DESC
}

@test "groups have exact aggregates, which skip missing values and text" {
    printf 'HSET %s\n' 'a g x v 0.1' 'b g x v 0.2' 'c g x v n/a' 'd g x w 1' 'e v 5' >data.redis
    gives 'g,count() x,4 ,1' rows data.redis '*' GROUPBY g
    gives 'c,d,s,a,l,h,m,q 3,3,0.3,0.15,0.1,0.2,0.15,0.125' rows data.redis '*' WHERE g RETURN \
        'count(v) AS c, count_distinct(v) AS d, sum(v) AS s, avg(v) AS a, min(v) AS l, max(v) AS h, median(v) AS m, quantile(v,0.25) AS q'
    says "'sum(v)' skipped 1 non-numeric value"
    gives 'count(),sum(v) 0,' rows data.redis 'none*' RETURN 'count(), sum(v)'
    says "no hash matches 'none*'"
    gives 'c,n O,2 L,1' rows dump.rdb 'user:*' GROUPBY c RETURN 'city|substr(0,1) AS c, count() AS n'
    says_nothing
}

@test "JOIN looks up one hash for each row" {
    printf 'HSET %s\n' 'order:1 user 1 total 2.50' 'order:2 user 2 total 1' 'order:3 user 1 total 4' 'order:4 user 9 total 8' >orders.redis
    hashtool dump.rdb orders.redis -o shop.rdb
    gives 'u.city,total Oslo,6.50 London,1 ,8' rows shop.rdb 'order:*' JOIN 'user:{.user}' AS u \
        GROUPBY u.city RETURN 'u.city, sum(total) AS total'
    gives '_key order:2' rows shop.rdb 'order:*' WHERE 'u.age>30' JOIN 'user:{.user}' AS u RETURN _key
    gives 'u.name , , , ,' bash -c "hashtool shop.rdb -t csv QUERY 'order:*' JOIN 'usr:{.user}' AS u RETURN u.name,u.age | sed s/,u.age// | paste -sd ' '"
    says 'found no hash'
}

@test "every reply format holds rows, and a CSV cell stays text" {
    ask() { hashtool -n -t "$1" -e 'HSET h f =1+1' QUERY h GROUPBY 'f, g' | tail -n +2; }
    gives '[{"f":"=1+1","g":null,"count()":1}]' ask json
    gives '{"f":"=1+1","g":null,"count()":1}' ask jsonl
    gives $'f,g,count()\n\'=1+1,,1' ask csv
    gives $'f\tg\tcount()\n=1+1\t\t1' ask tsv
    gives $'f     g  count()\n=1+1           1' ask text
    ask yaml | grep -qx '  count(): 1'
    assert_equal "$(ask resp3 | head -n 2 | tr -d '\r\n')" '*1%3'
}

@test "a query sees the edits and the clock of its script, in a stream" {
    printf '%s\n' 'EACH user:* HINCRBY {} age 1' 'QUERY user:* RETURN sum(age)' 'CLOCK ADVANCE 2m' \
        'QUERY session:* RETURN count(code),count()' 'EACH user:[12] DEL {}' 'QUERY user:* RETURN name' >script
    gives "$(hashtool dump.rdb -f script --plan load)" hashtool dump.rdb -v -f script
    says 'plan: stream' 'script -> query -> script -> query -> script -> query'
    assert_line '[{"sum(age)":84}]'
    assert_line '[{"count(code)":0,"count()":2}]'
    assert_line '[{"name":"Lin"}]'
}

@test "LIMIT stops reading, and a top-N holds only its rows" {
    endless() { seq inf | sed 's/.*/{"_key":"k&","n":"&"}/'; }
    gives '[{"n":"5000"}]' hashtool QUERY '*' WHERE 'n>4999' RETURN n LIMIT 1 < <(endless)
    many_users 400000 | hashtool -o users.rdb
    gives $'400000\n399999' bash -c "$(declare -f capped is_sanitized); capped 32 hashtool --threads 2 users.rdb -t csv QUERY '*' SORTBY id DESC LIMIT 2 | tail -n 2 | cut -d , -f 2"
}

@test "an invalid query is refused before any input is read" {
    while IFS=';' read -r cause clauses; do
        refuses 2 "$cause" hashtool --from jsonl -e "QUERY * $clauses" </dev/zero
    done <<'END'
column 6: expected an aggregate or a column of GROUPBY;GROUPBY city RETURN city,name
column 6: expected a field name;RETURN name,
did you mean GROUPBY?;GROUPY city
column 12: expected a quantile;RETURN quantile(a,2)
two columns are named;RETURN a,a
count of rows;LIMIT ten
AS alias;JOIN user:{.id}
END
}

@test "a name after AS takes precedence, whatever the order of the columns" {
    rows='HSET a x 1 y 2\nHSET b x 2 y 1\n'
    gives $'z,y\n2,1\n1,2' on "$rows" -t csv QUERY '*' RETURN 'y AS z, x AS y' SORTBY y
    refuses 2 "two columns group by 'y'" on "$rows" QUERY '*' GROUPBY x,y RETURN 'y AS x, count()'
}

@test "without RETURN, a condition on _type or _value selects other types" {
    gives '[{"_key":"visits","_value":"17"}]' hashtool dump.rdb QUERY '*' WHERE _value=17
    gives '[{"_key":"queue"}]' hashtool dump.rdb QUERY '*' WHERE _type=list
}

@test "long numbers compare exactly, and an integer default keeps a number" {
    gives '["b"]' on 'HSET a n 100000000000000000001\nHSET b n 100000000000000000002\n' \
        --where 'n>100000000000000000001' KEYS '*'
    gives '[{"n":81}]' hashtool dump.rdb QUERY 'user:*' RETURN 'sum(age)|default(0) AS n'
}

@test "_field_ttl is the TTL of each field, under every plan" {
    for plan in auto load; do
        gives '[{"_field":"code","_field_ttl":60}]' hashtool dump.rdb --plan $plan \
            QUERY '*' FIELD '*' WHERE '_field_ttl<=1m' RETURN _field,_field_ttl
        gives code hashtool dump.rdb --plan $plan -r EACH '*' FIELD '*' WHERE _field_ttl ECHO '{field}'
    done
}

@test "a JOIN can use a member of a JSON string" {
    gives '[{"u.name":"Ada"}]' hashtool dump.rdb <(echo "SET s:1 '{\"uid\":2}'") \
        QUERY 's:*' JOIN 'user:{value.uid}' AS u RETURN u.name
}

@test "an alias of GROUPBY is not reported as a missing field" {
    gives $'c\nLondon\nOslo' hashtool dump.rdb -t csv QUERY 'user:*' GROUPBY 'city AS c' RETURN c SORTBY c
    says_nothing
}
