# Turns a page of the manual into a man page. Run with -P, and with LOWDOWN, VERSION, PAGE, NAME,
# SECTION and OUTPUT defined. A command's page starts with its title and a one-line summary; any
# other takes its title as the summary.

file(READ "${PAGE}" text)
if(SECTION EQUAL 1)
  string(REGEX MATCH "^# [^\n]+\n\n(([^\n]+\n)+)" head "${text}")
  set(opening "")
else()
  string(REGEX MATCH "^# ([^\n]+)\n" head "${text}")
  set(opening "## Description\n")
endif()
if(NOT head)
  message(FATAL_ERROR "${PAGE} does not start with a title and a summary")
endif()
string(STRIP "${CMAKE_MATCH_1}" summary)
string(LENGTH "${head}" length)
string(SUBSTRING "${text}" ${length} -1 text)
string(REPLACE "\n" " " summary "${summary}")
string(REPLACE "`" "" summary "${summary}")
set(text "\n## Name\n\n${NAME} - ${summary}\n\n${opening}${text}")

# Sections go up a level and into capitals, and links to other pages become their text.
string(REGEX MATCHALL "\n## [A-Za-z ]+" headings "${text}")
foreach(heading IN LISTS headings)
  string(TOUPPER "${heading}" capitals)
  string(REPLACE "${heading}\n" "${capitals}\n" text "${text}")
endforeach()
string(REGEX REPLACE "\n#(#+) " "\n\\1 " text "${text}")
string(REGEX REPLACE "\\[([^]\n]+)\\]\\(([^():\n]*\\.md)?(#[^()\n]*)?\\)" "\\1" text "${text}")

# A table of two columns reads better as terms and their definitions. Others are set flush left.
set(cell "[^|\n]*")
string(REPLACE "\\|" "@bar@" text "${text}\n")
string(REGEX REPLACE "\n\\|${cell}\\|${cell}\\|\n\\|-+\\|-+\\|\n" "\n" text "${text}")
string(REPLACE "|\n|" "|\n@row@\n|" text "${text}")
string(REGEX REPLACE "\n\\| (${cell}) \\| (${cell}) \\|\n(@row@)?" "\n\\1\n: \\2\n" text "${text}")
string(REPLACE "@row@\n" "" text "${text}")
string(REPLACE "|---" "|:--" text "${text}")
while(text MATCHES "\n[^|\n][^\n]*@bar@")
  string(REGEX REPLACE "(\n[^|\n][^\n]*)@bar@" "\\1|" text "${text}")
endwhile()
string(REPLACE "@bar@" "\\|" text "${text}")

if(NOT NAME STREQUAL "tally")
  string(APPEND text "\n# SEE ALSO\n\n**tally**(1)\n")
endif()

string(TOUPPER "${NAME}" title)
file(WRITE "${OUTPUT}.md" "${text}")
execute_process(
  COMMAND "${LOWDOWN}" -s -tman --out-no-smarty --parse-no-metadata --parse-no-super
          -Mtitle=${title} -Msection=${SECTION} "-Msource=Tally ${VERSION}" "${OUTPUT}.md"
  OUTPUT_VARIABLE roff COMMAND_ERROR_IS_FATAL ANY)
file(REMOVE "${OUTPUT}.md")
# Flags must not be hyphenated, and narrow cells cannot be justified.
string(REGEX REPLACE "(\n\\.TH [^\n]*\n)" "\\1.nh\n.ad l\n" roff "${roff}")
file(WRITE "${OUTPUT}" "${roff}")
