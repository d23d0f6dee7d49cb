# Writes a C file that defines SYMBOL as the text of INPUT. Run with `cmake -P`.
# In the text, @STYLE@ and @SCRIPT@ stand for the files in STYLE and SCRIPT, joined in order.
# Joined scripts are one module, so their imports of each other are left out.

file(READ ${INPUT} text)
foreach(marker STYLE SCRIPT)
  set(joined "")
  foreach(path IN LISTS ${marker})
    file(READ ${path} part)
    string(REGEX REPLACE "import {[^}]*} from \"[^\"]*\";\n" "" part "${part}")
    string(APPEND joined "${part}")
  endforeach()
  string(REPLACE "@${marker}@" "${joined}" text "${text}")
endforeach()

string(HEX "${text}" hex)
string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
file(WRITE ${OUTPUT} "const char ${SYMBOL}[] = \"${escaped}\";\n")
