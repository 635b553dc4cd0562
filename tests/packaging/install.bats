#!/usr/bin/env bats
# Installing outside the checkout. These need git, and so are not in make check.

load ../helpers

# Builds the source in the working directory, installs it, and uses it there.
installs() {
    mkdir build
    cd build || return
    ../configure --quiet --enable-werror --prefix=/opt/hashtool CFLAGS=-O0 "$@"
    make -s install DESTDIR="$TMPDIR/stage"
    gives 'bin/hashtool
share/bash-completion/completions/hashtool
share/doc/hashtool/NEWS.md
share/doc/hashtool/README.md
share/fish/vendor_completions.d/hashtool.fish
share/man/man1/hashtool.1
share/man/man5/hashtool-formats.5
share/man/man7/hashtool-commands.7
share/zsh/site-functions/_hashtool' sort <(find "$TMPDIR/stage/opt/hashtool" -type f -printf '%P\n')
    gives '"James"' "$TMPDIR/stage/opt/hashtool/bin/hashtool" ../../dump.rdb HGET user:1 name
    make -s uninstall DESTDIR="$TMPDIR/stage"
    gives '' find "$TMPDIR/stage" -type f
}

@test "the tarball installs with gcc, and uninstalls" {
    make -s -C "$BUILD_DIR" dist
    tar -xf "$BUILD_DIR/$(hashtool --version | tr ' ' -).tar.gz"
    cd hashtool-*/
    installs CC=gcc
}

@test "a clone installs with clang, and uninstalls" {
    git clone -q "file://$SOURCE_DIR" clone
    cd clone
    autoreconf --install
    installs CC=clang-22
}

@test "configure names the package that is missing" {
    PKG_CONFIG_LIBDIR=$PWD refuses 1 'install libyaml-dev' "$SOURCE_DIR/configure" --quiet
}

@test "configure rejects a compiler without C23" {
    printf '#!/bin/sh\nexec gcc "$@" -std=c17\n' >c17-compiler
    chmod +x c17-compiler
    refuses 1 'does not support C23; install GCC 16' "$SOURCE_DIR/configure" --quiet CC="$PWD/c17-compiler"
}
