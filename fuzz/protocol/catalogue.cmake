# Turns catalogue.json into the rows of the table in catalogue.h.
# The linter knows neither string(JSON) nor file(CONFIGURE).
# cmake-lint: disable=E1120,E1126
set(source ${CMAKE_CURRENT_LIST_DIR}/../catalogue.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
file(READ ${source} catalogue)
string(JSON count LENGTH "${catalogue}")
math(EXPR last "${count} - 1")
set(rows "// Generated from fuzz/catalogue.json.\n")
set(word [["([A-Z][A-Za-z0-9]*)"]])
foreach(index RANGE ${last})
  string(JSON entry GET "${catalogue}" ${index})
  foreach(field id name rfc section statement asks needs violations)
    string(JSON ${field} GET "${entry}" ${field})
  endforeach()
  string(REPLACE "-" "" enumerator "k${id}")
  string(MAKE_C_IDENTIFIER "${name}" words)
  string(REGEX REPLACE "${word}" "Capability::k\\1" needs "${needs}")
  string(REGEX REPLACE "(\"[^\"\n]*\") : ${word}" "{\\1, Grade::k\\2}"
         violations "${violations}")
  set(rule std::nullopt)
  string(JSON code ERROR_VARIABLE is_no_rule GET "${entry}" rule code)
  if(NOT is_no_rule)
    string(JSON of_one_header GET "${entry}" rule of_one_header)
    set(rule "ReceivingRule{${code}, false}")
    if(of_one_header)
      set(rule "ReceivingRule{${code}, true}")
    endif()
  endif()
  string(REGEX REPLACE "\\[([^]]*)\\]" "{\\1}" needs "${needs}")
  string(APPEND rows "WSFUZZ_PROPERTY(${enumerator}, ${words}, \"${id}\", "
         "R\"(${name})\", ${rfc}, \"${section}\", R\"(${statement})\", "
         "R\"(${asks})\", ${needs}, ${rule}, {${violations}})\n")
endforeach()
file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/fuzz/generated/catalogue_rows.inc
     CONTENT "@rows@" @ONLY)
