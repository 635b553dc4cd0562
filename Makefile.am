AM_CPPFLAGS = -I$(srcdir)/src $(LIBRARY_CFLAGS)
AM_CFLAGS = $(BUILD_CFLAGS)
ARFLAGS = cr
LDADD = libhashtool.a $(LIBRARY_LIBS)

bin_PROGRAMS = hashtool
hashtool_SOURCES = src/cli/main.c

noinst_LIBRARIES = libhashtool.a
libhashtool_a_SOURCES = \
	src/base/alloc.c src/base/alloc.h src/base/amount.c src/base/amount.h \
	src/base/arena.c src/base/arena.h src/base/base64.c src/base/base64.h \
	src/base/buf.c src/base/buf.h src/base/chunk.h src/base/decimal.c \
	src/base/decimal.h src/base/digest.c src/base/digest.h \
	src/base/double.c src/base/double.h src/base/error.c src/base/error.h \
	src/base/executor.c src/base/executor.h src/base/fingerprints.c \
	src/base/fingerprints.h src/base/glob.c src/base/glob.h \
	src/base/index.c src/base/index.h src/base/moment.c src/base/moment.h \
	src/base/number.c src/base/number.h src/base/quote.c src/base/quote.h \
	src/base/random.c src/base/random.h src/base/regex.c src/base/regex.h \
	src/base/str.c src/base/str.h src/base/strset.c src/base/strset.h \
	src/base/suggest.c src/base/suggest.h src/base/thread_pool.c \
	src/base/thread_pool.h src/base/utf8.c src/base/utf8.h \
	src/base/varint.h \
	src/io/access.c src/io/access.h src/io/compress.c src/io/compress.h \
	src/io/compression.c src/io/compression.h src/io/decompress.c \
	src/io/decompress.h src/io/fd.c src/io/fd.h src/io/gate.c \
	src/io/gate.h src/io/outfile.c src/io/outfile.h src/io/pipe_history.c \
	src/io/pipe_history.h src/io/read_ahead.c src/io/read_ahead.h \
	src/io/sink.c src/io/sink.h src/io/source.c src/io/source.h \
	src/io/spool.c src/io/spool.h src/io/tempname.c src/io/tempname.h \
	src/io/visible.c src/io/visible.h \
	src/model/change.h src/model/clock.c src/model/clock.h \
	src/model/command_args.c src/model/command_args.h \
	src/model/dump_metadata.c src/model/dump_metadata.h \
	src/model/embedded_json.c src/model/embedded_json.h src/model/escape.c \
	src/model/escape.h src/model/footprint.c src/model/footprint.h \
	src/model/json_parse.c src/model/json_parse.h src/model/members.c \
	src/model/members.h src/model/pattern.c src/model/pattern.h \
	src/model/record.c src/model/record.h src/model/record_batch.c \
	src/model/record_batch.h src/model/record_text.c \
	src/model/record_text.h src/model/record_view.c \
	src/model/record_view.h src/model/reply.c src/model/reply.h \
	src/model/slot.c src/model/slot.h src/model/stale_ttl.h \
	src/model/stream.c src/model/stream.h \
	src/codec/checksum.c src/codec/checksum.h src/codec/cursor.c \
	src/codec/cursor.h src/codec/decode.c src/codec/decode.h \
	src/codec/emit.c src/codec/emit.h src/codec/encode.c \
	src/codec/encode.h src/codec/encoder.h src/codec/file_checksum.c \
	src/codec/file_checksum.h src/codec/hyperloglog.c \
	src/codec/hyperloglog.h src/codec/kinds.c src/codec/kinds.h \
	src/codec/layout.c src/codec/layout.h src/codec/members.c \
	src/codec/members.h src/codec/nodes.c src/codec/nodes.h \
	src/codec/packed.c src/codec/packed.h src/codec/packing.c \
	src/codec/packing.h src/codec/payload.c src/codec/payload.h \
	src/codec/stream.h src/codec/stream_decode.c src/codec/stream_encode.c \
	src/codec/templates.c src/codec/templates.h src/codec/version.c \
	src/codec/version.h \
	src/store/block.c src/store/block.h src/store/database.c \
	src/store/database.h src/store/entry.c src/store/entry.h \
	src/store/expiry.c src/store/expiry.h src/store/expiry_watch.c \
	src/store/expiry_watch.h src/store/groups.c src/store/groups.h \
	src/store/hash.c src/store/hash.h src/store/keyspace.c \
	src/store/keyspace.h src/store/leaf_tree.c src/store/leaf_tree.h \
	src/store/members.c src/store/members.h src/store/nibbles.h \
	src/store/page.c src/store/page.h src/store/pages.c src/store/pages.h \
	src/store/pool.c src/store/pool.h src/store/sequence.c \
	src/store/sequence.h src/store/stream.c src/store/stream.h \
	src/store/timers.c src/store/timers.h src/store/transfer.c \
	src/store/transfer.h src/store/value.c src/store/value.h \
	src/expr/comparison.c src/expr/comparison.h \
	src/expr/comparison_parse.c src/expr/comparison_parse.h \
	src/expr/condition.c src/expr/condition.h src/expr/context.h \
	src/expr/evaluate.c src/expr/evaluate.h src/expr/field_match.c \
	src/expr/field_match.h src/expr/filter.c src/expr/filter.h \
	src/expr/functions.c src/expr/functions.h src/expr/json_member.c \
	src/expr/json_member.h src/expr/operand.c src/expr/operand.h \
	src/expr/operand_parse.c src/expr/operand_parse.h src/expr/replacer.c \
	src/expr/replacer.h src/expr/scanner.c src/expr/scanner.h \
	src/expr/selector.c src/expr/selector.h \
	src/query/aggregation.c src/query/aggregation.h src/query/columns.c \
	src/query/columns.h src/query/query.c src/query/query.h \
	src/query/query_plan.c src/query/query_plan.h src/query/rows.c \
	src/query/rows.h src/query/sorter.c src/query/sorter.h \
	src/commands/bitmaps.c src/commands/bulk_command.c \
	src/commands/bulk_command.h src/commands/bulk_store.c \
	src/commands/call.c src/commands/call.h src/commands/clock.c \
	src/commands/collection.c src/commands/collection.h \
	src/commands/config.c src/commands/counters.c src/commands/databases.c \
	src/commands/each.c src/commands/each.h src/commands/field_expiry.c \
	src/commands/field_list.c src/commands/field_list.h \
	src/commands/handlers.h src/commands/hash_import.c \
	src/commands/hash_read.c src/commands/hash_write.c \
	src/commands/hyperloglog.c src/commands/key_expiry.c \
	src/commands/keys.c src/commands/keys.h src/commands/lists.c \
	src/commands/log_commands.c src/commands/log_commands.h \
	src/commands/lookup.c src/commands/other_database.c \
	src/commands/other_database.h src/commands/pop.c src/commands/replay.c \
	src/commands/replay.h src/commands/scan.c src/commands/serialize.c \
	src/commands/server.c src/commands/session.c src/commands/session.h \
	src/commands/set_algebra.c src/commands/sets.c src/commands/sort.c \
	src/commands/stream_add.c src/commands/stream_call.c \
	src/commands/stream_call.h src/commands/stream_entries.c \
	src/commands/stream_groups.c src/commands/string_options.c \
	src/commands/string_options.h src/commands/strings.c \
	src/commands/substrings.c src/commands/table.c src/commands/table.h \
	src/commands/timing.c src/commands/timing.h src/commands/transaction.c \
	src/commands/zset_add.c src/commands/zset_range.c \
	src/formats/detect.c src/formats/format.c src/formats/format.h \
	src/formats/loss_report.c src/formats/loss_report.h \
	src/formats/raw_reply.c src/formats/reader.c src/formats/reader.h \
	src/formats/reader_context.h src/formats/replies.h \
	src/formats/reply_writer.c src/formats/reply_writer.h \
	src/formats/table_reply.c src/formats/table_reply.h \
	src/formats/text_reply.c src/formats/writer_context.c \
	src/formats/writer_context.h \
	src/formats/csv/csv.h src/formats/csv/csv_cell.c \
	src/formats/csv/csv_cell.h src/formats/csv/csv_header.c \
	src/formats/csv/csv_header.h src/formats/csv/csv_read.c \
	src/formats/csv/csv_reply.c src/formats/csv/csv_write.c \
	src/formats/document/collection_read.c \
	src/formats/document/collection_read.h \
	src/formats/document/collection_write.c \
	src/formats/document/collection_write.h \
	src/formats/document/document.c src/formats/document/document.h \
	src/formats/document/document_expiry.c \
	src/formats/document/document_expiry.h \
	src/formats/document/document_read.c \
	src/formats/document/document_read.h \
	src/formats/document/stream_members.c \
	src/formats/document/stream_members.h \
	src/formats/document/stream_read.c src/formats/document/stream_read.h \
	src/formats/document/tree_writer.h \
	src/formats/export/dialect.c src/formats/export/dialect.h \
	src/formats/export/export_read.c src/formats/export/export_read.h \
	src/formats/export/line_exports.c src/formats/export/line_exports.h \
	src/formats/json/json.h src/formats/json/json_read.c \
	src/formats/json/json_reply.c src/formats/json/json_style.c \
	src/formats/json/json_text.c src/formats/json/json_text.h \
	src/formats/json/json_tree.c src/formats/json/json_tree.h \
	src/formats/json/json_write.c \
	src/formats/rdb/keydb.c src/formats/rdb/keydb.h src/formats/rdb/rdb.h \
	src/formats/rdb/rdb_probe.c src/formats/rdb/rdb_read.c \
	src/formats/rdb/rdb_resync.c src/formats/rdb/rdb_resync.h \
	src/formats/rdb/rdb_write.c \
	src/formats/resp/command_batcher.c src/formats/resp/command_batcher.h \
	src/formats/resp/command_parse.c src/formats/resp/command_parse.h \
	src/formats/resp/command_read.c src/formats/resp/command_read.h \
	src/formats/resp/command_text.c src/formats/resp/command_text.h \
	src/formats/resp/command_write.c src/formats/resp/command_write.h \
	src/formats/resp/log.c src/formats/resp/log.h \
	src/formats/resp/manifest.c src/formats/resp/manifest.h \
	src/formats/resp/resp_reply.c src/formats/resp/stream_commands.c \
	src/formats/resp/stream_commands.h \
	src/formats/yaml/yaml.h src/formats/yaml/yaml_check.c \
	src/formats/yaml/yaml_check.h src/formats/yaml/yaml_emit.c \
	src/formats/yaml/yaml_emit.h src/formats/yaml/yaml_read.c \
	src/formats/yaml/yaml_reply.c src/formats/yaml/yaml_stream.c \
	src/formats/yaml/yaml_stream.h src/formats/yaml/yaml_tree.c \
	src/formats/yaml/yaml_tree.h src/formats/yaml/yaml_write.c \
	src/operators/assemble.c src/operators/assemble.h \
	src/operators/bulk_step.c src/operators/bulk_step.h \
	src/operators/collect.c src/operators/collect.h \
	src/operators/duplicates.c src/operators/duplicates.h \
	src/operators/each_parts.c src/operators/each_parts.h \
	src/operators/expire.c src/operators/expire.h src/operators/filter.c \
	src/operators/filter.h src/operators/key_metadata.c \
	src/operators/key_metadata.h src/operators/members.h \
	src/operators/operator.h src/operators/script.c src/operators/script.h \
	src/operators/script_steps.c src/operators/script_steps.h \
	src/operators/sort_elements.c src/operators/sort_elements.h \
	src/operators/value_filter.c src/operators/value_filter.h \
	src/operators/write.c src/operators/write.h \
	src/operators/diff/change_list.c src/operators/diff/change_list.h \
	src/operators/diff/content.c src/operators/diff/content.h \
	src/operators/diff/diff.c src/operators/diff/diff.h \
	src/operators/stats/grid.c src/operators/stats/grid.h \
	src/operators/stats/schema.c src/operators/stats/schema.h \
	src/operators/stats/stats.c src/operators/stats/stats.h \
	src/operators/stats/stats_page.c src/operators/stats/stats_reply.c \
	src/engine/compare.c src/engine/compare.h src/engine/dump_output.c \
	src/engine/dump_output.h src/engine/engine.c src/engine/engine.h \
	src/engine/execute.c src/engine/execute.h src/engine/file_source.c \
	src/engine/file_source.h src/engine/history.c src/engine/history.h \
	src/engine/inputs.c src/engine/inputs.h src/engine/job.c \
	src/engine/job.h src/engine/loader.c src/engine/loader.h \
	src/engine/log_replay.c src/engine/log_replay.h \
	src/engine/log_timeline.c src/engine/log_timeline.h \
	src/engine/outputs.c src/engine/outputs.h src/engine/overwrite.c \
	src/engine/overwrite.h src/engine/passes.c src/engine/passes.h \
	src/engine/pipeline.c src/engine/pipeline.h src/engine/plain_log.c \
	src/engine/plain_log.h src/engine/plan.c src/engine/plan.h \
	src/engine/profile.c src/engine/profile.h src/engine/raw_value_cache.c \
	src/engine/raw_value_cache.h src/engine/reply_dispatcher.c \
	src/engine/reply_dispatcher.h src/engine/run_config.h \
	src/engine/script.c src/engine/script.h src/engine/store_source.c \
	src/engine/store_source.h src/engine/stream.c src/engine/stream.h \
	src/engine/terminal.c src/engine/terminal.h \
	src/cli/filter_options.c src/cli/filter_options.h src/cli/help.c \
	src/cli/help.h src/cli/message.c src/cli/message.h \
	src/cli/option_table.c src/cli/option_table.h src/cli/options.c \
	src/cli/options.h src/cli/progress.c src/cli/progress.h src/cli/run.c \
	src/cli/run.h src/cli/usage.c src/cli/usage.h

dist_man_MANS = man/hashtool.1 man/hashtool-formats.5 man/hashtool-commands.7
dist_doc_DATA = README.md NEWS.md

bashcompletiondir = $(datadir)/bash-completion/completions
zshcompletiondir = $(datadir)/zsh/site-functions
fishcompletiondir = $(datadir)/fish/vendor_completions.d
dist_bashcompletion_DATA = completions/hashtool
dist_zshcompletion_DATA = completions/_hashtool
dist_fishcompletion_DATA = completions/hashtool.fish

EXTRA_DIST = bootstrap .ci/run src/README.md .clang-format .clang-tidy
# In EXTRA_DIST, tests would bring the build directory's objects along.
dist-hook:
	cp -Rf $(srcdir)/tests $(distdir)

# Tests

in_process_sources = tests/support/in_process.c tests/support/in_process.h

check_PROGRAMS = damage tables test_hash_tables test_pipeline
damage_SOURCES = tests/support/damage.c $(in_process_sources)
tables_SOURCES = tests/support/tables.c
test_hash_tables_SOURCES = tests/unit/test_hash_tables.c tests/unit/unit.h
test_hash_tables_LDADD = $(LDADD) $(CMOCKA_LIBS)
test_pipeline_SOURCES = tests/unit/test_pipeline.c tests/unit/unit.h
test_pipeline_LDADD = $(LDADD) $(CMOCKA_LIBS)

# Libraries that tests preload. They are never built with sanitizers.
preloads = frozen_clock.so fail_io.so fail_alloc.so
CLEANFILES = $(preloads)
frozen_clock.so: tests/support/frozen_clock.c
fail_io.so: tests/support/fail_io.c tests/support/countdown.h
fail_alloc.so: tests/support/fail_alloc.c tests/support/countdown.h
$(preloads):
	$(AM_V_CC)$(CC) -std=c23 -I. -O2 -shared -fPIC -o $@ \
		$(srcdir)/tests/support/$(@:.so=.c) -ldl

# To run some of the files: make check SUITES='cli.bats each.bats'
SUITES = .
check-local: $(preloads)
	cd $(srcdir)/tests && ./run $(abs_builddir) $(SUITES)

check-servers: hashtool frozen_clock.so
	$(srcdir)/tests/install-tools servers
	$(srcdir)/tests/run . $(srcdir)/tests/servers

# To run some of the jobs: make bench BENCH='--only json --scale 0.1'
bench: hashtool frozen_clock.so
	$(srcdir)/tests/bench/run . $(BENCH)

lint: hashtool
	/usr/bin/python3 $(srcdir)/tests/lib/call_cycles.py src
	$(srcdir)/tests/lint -std=c23 -I$(abs_builddir) -Isrc $(LIBRARY_CFLAGS)

# Needs ./configure CC=clang-22 --enable-sanitizers=fuzzer-no-link,address,undefined
EXTRA_PROGRAMS = fuzzer
CLEANFILES += fuzzer
fuzzer_SOURCES = tests/fuzz/fuzzer.c $(in_process_sources)
fuzzer_LDFLAGS = -fsanitize=fuzzer
FUZZ_SECONDS = 10
fuzz: fuzzer hashtool
	$(srcdir)/tests/fuzz/run . $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# Needs ./configure --enable-coverage
coverage: check
	gcovr --root $(srcdir) --filter $(abs_srcdir)/src --fail-under-line 90 \
		--gcov-ignore-parse-errors --print-summary .

clean-local:
	rm -rf bench-data fuzz-corpus

.PHONY: bench check-servers coverage fuzz lint
