AC_INIT([app], [1])
AM_INIT_AUTOMAKE([foreign])
AC_PROG_CC
AC_CHECK_FUNC([no_such_function], [AC_MSG_ERROR([a probe that must fail has passed])])
AC_RUN_IFELSE([AC_LANG_PROGRAM()], [], [AC_MSG_ERROR([a probe that must run has failed])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
