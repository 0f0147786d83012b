AC_INIT([Dragoman], [0.3.1], [], [dragoman])
AC_CONFIG_SRCDIR([plugins/plugin.h])
AC_CONFIG_AUX_DIR([build-aux])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB

PKG_CHECK_MODULES([GATEWAY], [libevent_extra >= 2.1.12 libevent_core libevent_openssl
                              libcurl >= 7.85 libxml-2.0 jansson
                              raptor2 libssl >= 3 libcrypto libxcrypt cjose sqlite3 libpq yaml-0.1
                              libpcre2-8 libxxhash nettle yajl >= 2 zlib])
PKG_CHECK_MODULES([EC2], [nettle libxml-2.0 jansson inih])
PKG_CHECK_MODULES([OPENNEBULA], [libxml-2.0])
PKG_CHECK_MODULES([WEB], [jansson libxml-2.0 libcurl libcrypto])
PKG_CHECK_MODULES([OPENSTACK], [jansson yaml-0.1])
PKG_CHECK_MODULES([SPARQL], [rasqal raptor2])
PKG_CHECK_MODULES([ZIP], [libzip])
PKG_CHECK_MODULES([CMOCKA], [cmocka], [have_cmocka=yes], [have_cmocka=no])
AM_CONDITIONAL([HAVE_CMOCKA], [test "$have_cmocka" = yes])
AC_SEARCH_LIBS([dlopen], [dl])
AC_SEARCH_LIBS([ceil], [m])
AC_SEARCH_LIBS([csv_parse], [csv], [], [AC_MSG_ERROR([libcsv is needed])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [WERROR=-Werror])
AC_SUBST([WERROR])

AC_ARG_ENABLE([sanitizers], [AS_HELP_STRING([--enable-sanitizers], [build with ASan and UBSan])])
AS_IF([test "$enable_sanitizers" = yes],
      [SANITIZERS="-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer"])
AC_SUBST([SANITIZERS])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
