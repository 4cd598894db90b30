# Turns catalogue.json into the rows of a C++ table.

# The linter knows neither string(JSON) nor file(CONFIGURE).
# cmake-lint: disable=E1120,E1126

function(wsfuzz_write_catalogue_rows output)
  set(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/catalogue.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} catalogue)
  string(JSON count LENGTH "${catalogue}")
  math(EXPR last "${count} - 1")
  set(rows "// Generated from fuzz/catalogue.json.\n")
  foreach(index RANGE ${last})
    string(JSON entry GET "${catalogue}" ${index})
    foreach(field id name section statement)
      string(JSON ${field} GET "${entry}" ${field})
    endforeach()
    string(REPLACE "-" "" enumerator "k${id}")
    string(MAKE_C_IDENTIFIER "${name}" words)
    string(APPEND rows "WSFUZZ_PROPERTY(${enumerator}, ${words}, \"${id}\", "
           "R\"(${name})\", \"${section}\", R\"(${statement})\")\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()
