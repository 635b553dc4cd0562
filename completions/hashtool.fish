# Completion for hashtool in fish.

set -g __hashtool_commands (hashtool --help commands | string split -f 1 ' ')
set -g __hashtool_valued \
    -e --execute -f --file --now --seed --from --key --merge -m --match -x \
    --exclude --where --db --slots -t --to -o --output --target --existing \
    --color --progress --threads --plan --stop-before --grep --fields \
    --keys-from --sample --secret-file

# Prints the words before the cursor, without the options and their values.
function __hashtool_operands
    set -l skips 1
    for word in (commandline -opc)
        if test $skips = 0; and not string match -q -- '-*' $word
            echo $word
        end
        set skips (contains -- $word $__hashtool_valued; and echo 1; or echo 0)
    end
end

# Prints the command and its arguments so far, and fails if there is none.
function __hashtool_command
    set -l operands (__hashtool_operands)
    for at in (seq (count $operands))
        if contains -- (string upper -- $operands[$at]) $__hashtool_commands
            printf '%s\n' $operands[$at..]
            return 0
        end
    end
    return 1
end

# Prints the given words, in lower case if the current word is.
function __hashtool_in_case
    if string match -qr '^[a-z]' -- (commandline -ct)
        string lower $argv
    else
        printf '%s\n' $argv
    end
end

# Prints those keys of the dumps that can be found within a second.
function __hashtool_keys
    set -l dumps (path filter -f -- (__hashtool_operands))
    set -l typed (string replace -ra '[][?*\\\\]' '?' -- (commandline -ct))
    set -q dumps[1]; or return
    timeout 1 hashtool -z $dumps -- EACH "$typed*" ECHO '{}' 2>/dev/null |
        head -z -n 500 | string split0 | string match -rv '[[:cntrl:]]'
end

function __hashtool_arguments
    set -l command (__hashtool_command)
    switch (string upper -- $command[1]):(count $command)
        case HIMPORT:1 OBJECT:1 MEMORY:1 CONFIG:1 CLOCK:1 XGROUP:1
            __hashtool_in_case (hashtool --help commands |
                string match -i "$command[1] *" | string split -f 2 ' ')
        case EACH:1 QUERY:1 REPLACE:1
        case 'QUERY:*'
            __hashtool_in_case WHERE FIELD JOIN AS GROUPBY RETURN SORTBY DESC LIMIT
        case 'REPLACE:*'
            __hashtool_in_case WHERE FIELD
        case 'EACH:*'
            __hashtool_in_case WHERE FIELD $__hashtool_commands
        case '*:1' OBJECT:2 MEMORY:2 XGROUP:2
            __hashtool_keys
    end
end

# Prints the current word with each function after its last |.
function __hashtool_functions
    set -l head (commandline -ct | string trim -l -c "'\"" | string match -r '.*\|')
    and printf '%s\n' $head(hashtool --help functions | string match -r '^\w+')
end

function __hashtool_option
    complete -c hashtool -n 'not __hashtool_command >/dev/null' $argv
end

complete -c hashtool -n '__hashtool_command >/dev/null' -f \
    -a '(__hashtool_arguments)'
complete -c hashtool -a '(__hashtool_functions)'
__hashtool_option -a '(__hashtool_in_case $__hashtool_commands)'
__hashtool_option -s e -l execute -x -d 'run this command; may be repeated'
__hashtool_option -s f -l file -rF \
    -d 'run the commands in SCRIPT; - is standard input'
__hashtool_option -s k -l keep-going -d 'continue after a failed command'
__hashtool_option -s n -l null-input -d 'start from an empty keyspace'
__hashtool_option -l now -x -a 'system' -d 'start the logical clock'
__hashtool_option -l seed -x -d 'make HRANDFIELD and RANDOMKEY repeatable'
__hashtool_option -l from -x -a 'rdb resp jsonl json yaml csv tsv commands riot redis-dump redis-rdb-cli hdt3213-rdb node-redis-dump redis-dump-load librdb rdbtools ardm' \
    -d 'do not detect the format of the input'
__hashtool_option -l key -x -d 'make a hash of each plain row'
__hashtool_option -l merge -x -a 'fields first last' \
    -d 'resolve duplicate keys'
__hashtool_option -l ignore-unmatched \
    -d 'write the dump even if an EACH matches nothing'
__hashtool_option -l threads -x -d 'use this many threads'
__hashtool_option -l plan -x -a 'auto load' \
    -d 'hold the whole dump in memory, or let hashtool choose'
__hashtool_option -l salvage -d 'keep what precedes the damage in a dump'
__hashtool_option -s m -l match -x -d 'keep only the keys that match'
__hashtool_option -s x -l exclude -x -d 'drop the keys that match'
__hashtool_option -l where -x -a '(__hashtool_functions)' \
    -d 'keep only keys that match'
__hashtool_option -l grep -x -d 'keep only keys with a match in any name or value'
__hashtool_option -l fields -x -d 'keep only these fields of each hash'
__hashtool_option -l keys-from -rF -d 'keep only the keys listed'
__hashtool_option -l sample -x -d 'keep that share of keys'
__hashtool_option -l secret-file -rF -d 'read the key of hmac from this file'
__hashtool_option -l sort-keys -d 'write keys, fields and set members in byte order'
__hashtool_option -l db -x -d 'keep only this database, and select it'
__hashtool_option -l slots -x -d 'keep only keys in these cluster slots'
__hashtool_option -s H -l only-hashes -d 'keep only hashes'
__hashtool_option -s t -l to -x -a 'rdb resp jsonl json yaml csv tsv commands resp3 text' \
    -d 'format of standard output; json by default'
__hashtool_option -s r -l raw -d 'print replies as bare values, one per line'
__hashtool_option -s z -l raw0 -d 'like --raw, each terminated by NUL'
__hashtool_option -s d -l dump -d 'print the resulting dump, not the replies'
__hashtool_option -s o -l output -rF -d 'save the resulting dump'
__hashtool_option -s i -l in-place -d 'replace the input with the resulting dump'
__hashtool_option -l target -x -a '
    redis-6.2 redis-7.0 redis-7.2 redis-7.4 redis-8.0 redis-8.2 redis-8.4
    redis-8.6 redis-8.8 redis-8.10 valkey-7.2 valkey-8.0 valkey-8.1
    valkey-9.0 valkey-9.1' -d 'write for this server'
__hashtool_option -l existing -x -a 'merge replace keep' \
    -d 'RESP for a key that exists'
__hashtool_option -l lossy -d 'drop what the output cannot hold'
__hashtool_option -l stats -d 'describe the resulting dump'
__hashtool_option -l diff -d 'compare two dumps, OLD and NEW'
__hashtool_option -l history -d 'list the commands of an append-only file'
__hashtool_option -l stop-before -x -d 'replay an AOF only up to this command'
__hashtool_option -l exit-status \
    -d 'exit 1 if the last reply is nil, 0 or empty'
__hashtool_option -s q -l quiet -d 'print no replies or notices'
__hashtool_option -s v -l verbose -d 'say which plan runs, and why'
__hashtool_option -l color -x -a 'auto always never' -d 'use color'
__hashtool_option -l progress -x -a 'auto always never' -d 'show progress'
__hashtool_option -s h -l help -d 'show this; with a COMMAND, its syntax'
__hashtool_option -s V -l version -d 'show the version'
