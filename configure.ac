AC_PREREQ([2.69])
AC_INIT([hashtool], [2.0])
AC_CONFIG_AUX_DIR([.aux])
AC_CONFIG_SRCDIR([src/cli/main.c])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_USE_SYSTEM_EXTENSIONS
AC_SYS_LARGEFILE
AM_PROG_AR
AC_PROG_RANLIB

AC_MSG_CHECKING([whether $CC supports C23])
ht_saved_CFLAGS=$CFLAGS
CFLAGS="$CFLAGS -std=c23"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
        #include <stdckdint.h>
        enum size : unsigned char { SMALL };
        constexpr bool is_c23 = __STDC_VERSION__ >= 202311L;
        static_assert(is_c23);
        int *pointer = nullptr;
    ]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     AC_MSG_ERROR([$CC does not support C23; install GCC 16 or clang 22, and select it as in CC=gcc-16])])
CFLAGS=$ht_saved_CFLAGS

m4_ifndef([PKG_PROG_PKG_CONFIG],
          [m4_fatal([pkg-config is missing; install it and run autoreconf again])])
PKG_PROG_PKG_CONFIG

dnl HT_LIBRARY(VARIABLE, MODULE, DEBIAN-PACKAGE, FEDORA-PACKAGE)
AC_DEFUN([HT_LIBRARY], [
    PKG_CHECK_MODULES([$1], [$2], [],
        [AC_MSG_ERROR([$2 is missing; install $3 (Debian) or $4 (Fedora)])])
    LIBRARY_CFLAGS="$LIBRARY_CFLAGS $$1_CFLAGS"
    LIBRARY_LIBS="$LIBRARY_LIBS $$1_LIBS"
])
HT_LIBRARY([YAML], [yaml-0.1], [libyaml-dev], [libyaml-devel])
HT_LIBRARY([ISAL], [libisal], [libisal-dev], [isa-l-devel])
HT_LIBRARY([LZF], [liblzf], [liblzf-dev], [liblzf-devel])
HT_LIBRARY([ZSTD], [libzstd], [libzstd-dev], [libzstd-devel])
HT_LIBRARY([PCRE2], [libpcre2-8], [libpcre2-dev], [pcre2-devel])
HT_LIBRARY([NETTLE], [nettle], [nettle-dev], [nettle-devel])
HT_LIBRARY([UTF8PROC], [libutf8proc], [libutf8proc-dev], [utf8proc-devel])
AC_SEARCH_LIBS([sqrt], [m])

dnl xxHash is compiled in from its header, so it needs no linking.
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8], [],
    [AC_MSG_ERROR([libxxhash is missing; install libxxhash-dev (Debian) or xxhash-devel (Fedora)])])
AC_SUBST([LIBRARY_CFLAGS], ["$LIBRARY_CFLAGS $XXHASH_CFLAGS"])
dnl Each library that is loaded adds to the start-up time.
AC_SUBST([LIBRARY_LIBS], ["-Wl,--as-needed $LIBRARY_LIBS"])
dnl Only make check needs cmocka.
PKG_CHECK_MODULES([CMOCKA], [cmocka], [], [CMOCKA_LIBS=-lcmocka])

dnl HT_FLAG(FLAG) adds a flag if the compiler and the linker take it.
AC_DEFUN([HT_FLAG], [
    AC_MSG_CHECKING([whether $CC takes $1])
    ht_saved_CFLAGS=$CFLAGS
    CFLAGS="$CFLAGS -Werror $1"
    AC_LINK_IFELSE([AC_LANG_SOURCE([[int main(void) { return 0; }]])],
        [AC_MSG_RESULT([yes]); BUILD_CFLAGS="$BUILD_CFLAGS $1"],
        [AC_MSG_RESULT([no])])
    CFLAGS=$ht_saved_CFLAGS
])
BUILD_CFLAGS="-std=c23 -pthread -Wall -Wextra -Wpedantic"
for flag in -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
        -Wcast-qual -Wwrite-strings -Wformat=2 -Wvla -Wundef \
        -Wno-missing-field-initializers -Wno-format-truncation; do
    HT_FLAG([$flag])
done

dnl Then sqrt() is one instruction, and libm need not be loaded at start-up.
HT_FLAG([-fno-math-errno])

dnl Left alone, GCC clears small structs with a slow string instruction, and
dnl reads in one wide load what it has just stored in two, which stalls.
HT_FLAG([-mstringop-strategy=libcall])
HT_FLAG([-fno-tree-slp-vectorize])
dnl It also inlines too little of the small steps that each record goes through.
HT_FLAG([--param=max-inline-insns-auto=60])
HT_FLAG([--param=inline-unit-growth=100])

AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AC_ARG_ENABLE([sanitizers],
    [AS_HELP_STRING([--enable-sanitizers@<:@=LIST@:>@],
                    [build with sanitizers (default list: address,undefined)])])
AC_ARG_ENABLE([coverage],
    [AS_HELP_STRING([--enable-coverage], [count the lines that tests run])])
AS_IF([test "$enable_werror" = yes], [BUILD_CFLAGS="$BUILD_CFLAGS -Werror"])
AS_IF([test "$enable_sanitizers" = yes], [enable_sanitizers=address,undefined])
AS_IF([test "${enable_sanitizers:-no}" != no],
          [BUILD_CFLAGS="$BUILD_CFLAGS -fsanitize=$enable_sanitizers -fno-sanitize-recover=all"],
      [test "$enable_coverage" = yes],
          [BUILD_CFLAGS="$BUILD_CFLAGS --coverage"],
      dnl Records pass through many small functions in many files. Fat objects
      dnl keep the archive usable where ar lacks the compiler's plug-in.
      [HT_FLAG([-flto=auto -ffat-lto-objects])])
AC_SUBST([BUILD_CFLAGS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
